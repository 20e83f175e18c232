// What the sources of examples have in common.

import type { Expression } from "../../calls/expression.js";
import type { Subject } from "../../calls/subject.js";

/** A disposable checkout that is built, has its packages, and may be read and written. */
export interface ExampleSite {
  root: string;
  top: string;
  subject: Subject;
  /** An empty folder outside it. */
  folder: string;
  signal?: AbortSignal | undefined;
}

export interface Examples {
  /** Each starts from the `callee` of one of the subject's functions, and names only the subject's bindings and globals. */
  calls: Expression[];
  /** How many calls were seen but could not be written down. */
  unwritable: number;
  /** For the user, each with a file, a cause and a remedy where something went wrong. */
  notes: string[];
}
