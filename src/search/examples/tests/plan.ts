// What vise tells the recorder that runs inside the tests.

import type { Expression } from "../../../calls/expression.js";

/** The length of one call as JSON. A longer one is unwritable. */
export const LONGEST_CALL = 10_000;
export const LARGEST_LOG = 16 * 1024 * 1024;

export interface Plan {
  /** The file to which each call is added as a line of JSON. An unwritable one is `null`. */
  log: string;
  /** The project's modules. A call that one of them makes is not a test's. */
  modules: string[];
  functions: PlannedFunction[];
}

export interface PlannedFunction {
  callee: Expression;
  path: string[];
  name: string;
  /** The modules that export it under `path`: its entry point, and that one's source or other builds. */
  entries: string[];
  /** The one of them that is no build, if that is known. */
  source: string | undefined;
}
