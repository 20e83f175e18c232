// What instrumented JavaScript and the code that runs inside it both know.

import type { Step } from "../../compare/trace.js";
import type { RunPlan } from "../../scenarios/tests/log.js";
import type { Expression } from "./calls/expression.js";

/** The global through which instrumented code reaches vise. */
export const GLOBAL = "__vise";

/** Tells a process which scenario started it. */
export const PARENT_VARIABLE = "VISE_SCENARIO";

export const EXAMPLES_SUFFIX = ".calls";

/** Each line of such a log is a place in a test and the `PlainData` that was there. */
export const NAMED_VALUES_SUFFIX = ".values";

/** Each line of such a log is a test's id and, as text, a value that a changed line worked on. */
export const OPERANDS_SUFFIX = ".operands";

export const ENTERED_SUFFIX = ".entered";

export const CONTROLS_SUFFIX = ".controls";

/** An element of the page at which a test has ended, and an event that it takes. */
export interface Control {
  test: string;
  /** `index` counts the page's elements of this tag. */
  tag: string;
  index: number;
  event: string;
  /** The name of the function that handles it, what the page calls the element, and what it holds. Each may be empty. */
  handler: string;
  label: string;
  value: string;
}

/** A call of a changed file's export, to which a test has led. */
export interface Entered {
  test: string;
  module: string;
  name: string;
  args: Expression[];
}

/** A value as far as it can be varied. Null stands for the rest. */
export type PlainData = string | number | boolean | null | PlainData[] | { [key: string]: PlainData };

/** The length of one call as JSON. A longer one is no example. */
export const LONGEST_EXAMPLE = 10_000;

/** A place in a test file. Instrumented code names it as `KEY:INDEX`, by its file's key and its index in that file. */
export interface Site extends Step {
  /** Unique among the sites of one test, and the same wherever that test's text is. */
  name: string;
  /** What the test calls a mock that is made here, or the receiver of a call. */
  label?: string;
  /** It runs as often as a poll or a renderer sees fit, so only its last value counts. */
  isPolled?: true;
  /** What it gives is looked through for mocks and pages, and is not itself observed. */
  isUnobserved?: true;
  /** For a test that runs once for each row of a table, and for one whose title may differ between runs. */
  isTable?: true;
  hasComputedTitle?: true;
}

export interface SiteTable {
  /** From git's top level. */
  file: string;
  sites: Site[];
}

export interface OwnClass {
  /** The members that TypeScript keeps from callers. */
  hidden: string[];
  /** Whether a caller can rely on its name. */
  isNamed: boolean;
}

export interface JavaScriptPlan extends RunPlan {
  top: string;
  /** The folder of the site tables, each named by its key. */
  sites: string;
  /** The module that every process is to load, and the folder with the `node` that sees to it. */
  preload: string;
  programs: string;
  /** For the title of each variation, the id of the test that it was made from. */
  originals: Record<string, string>;
  /** The project's own classes, by their names. */
  classes: Record<string, OwnClass>;
  /** Paths that differ between runs or sides, each with what stands for it. */
  paths: [path: string, alias: string][];
  /** The variables whose values no trace may hold. */
  secrets: readonly string[];
  /** False for a run that only shows whether the tests pass without vise. */
  isObserved: boolean;
  watched: readonly WatchedFile[];
  /** Whether to write down the calls that the tests make. */
  wantsExamples: boolean;
  /** Whether to write down the values that they pass on by name, and those that reach the changed code. */
  wantsValues: boolean;
}

/** The keys that lead to an entry of a table, and what to report when it is read. */
export type WatchedEntry = [keys: (string | number)[], witness: string];

/** A changed data file, by its path from git's top level. */
export interface WatchedFile {
  path: string;
  entries: WatchedEntry[];
}

/** Holds a `WitnessPlan`, as JSON. */
export const WITNESS_VARIABLE = "VISE_WITNESSES";

/** For a process that only has to report witnesses. Each is a line of JSON in `log`. */
export interface WitnessPlan {
  top: string;
  watched: readonly WatchedFile[];
  log: string;
}
