// What the sources of examples have in common.

import type { Expression } from "../../calls/expression.js";
import type { Subject } from "../../calls/subject.js";

/** A disposable checkout that is built, and has its packages. */
export interface ExampleSite {
  root: string;
  top: string;
  subject: Subject;
  signal?: AbortSignal | undefined;
}

/** The calls that the project's tests made when they ran. */
export interface TestExamples {
  /** What decides which tests those were. */
  key: unknown;
  of(site: ExampleSite): Examples;
}

export interface Examples {
  /** Each starts from the `callee` of one of the subject's functions, and names only the subject's bindings and globals. */
  calls: Expression[];
  /** How many calls were seen but could not be written down. */
  unwritable: number;
  /** For the user, each with a file, a cause and a remedy where something went wrong. */
  notes: string[];
}
