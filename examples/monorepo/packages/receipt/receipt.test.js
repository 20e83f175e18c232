import { probe } from "vise";
import { receipt } from "./receipt.js";

// Globs start at the folder of vise.toml, whichever package holds the test.
probe.files("receipt", "packages/receipt/orders/*.json", ({ text }) => receipt(JSON.parse(text)));
