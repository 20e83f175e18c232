import { probe } from "vise";
import { format, percentOf } from "./money.js";

probe.each([5, 1999])("formats %d cents", (cents) => format(cents));

probe("a tenth of 250 cents", () => percentOf(250, 10));
