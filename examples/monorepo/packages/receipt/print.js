import { readFileSync } from "node:fs";
import { receipt } from "./receipt.js";

process.stdout.write(receipt(JSON.parse(readFileSync(process.argv[2], "utf8"))));
