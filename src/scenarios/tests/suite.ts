// What a language tells of a project's tests. All paths are from git's top level.

import type { Place } from "../../compare/change/place.js";
import type { Difference } from "../../compare/differences.js";
import type { Both, Side, SideCommand, SideName } from "../../compare/side.js";
import type { Scenario, Trace } from "../../compare/trace.js";
import type { CommandSpec } from "../../manifest/schema.js";
import type { RunPlan } from "./log.js";
import type { EditSource, TitledVariation, Variation } from "./variation.js";

/** Files to write on a side. Undefined removes one. */
export type Files = Map<string, string | Buffer | undefined>;

/** Either side can run either side's text of the tests. */
export interface Staging {
  side: Side;
  text: SideName;
  /** False leaves every file as it was written, to learn whether the tests pass without vise. */
  isObserved: boolean;
  /** They are written beside their tests. */
  variations?: readonly TitledVariation[] | undefined;
}

/** A test to put into a file of the working tree. */
export interface SavedTest {
  file: string;
  /** The file's text, and where in it the test goes. */
  before: string;
  offset: number;
  text: string;
}

/** What a saved test is written from. */
export interface Shown extends Difference {
  batch: { texts: Both<SideName> };
  varied?: Variation;
}

export interface Suite {
  /** How a message names the command that runs the tests. */
  name: string;
  /** In each side's text: the test files, those that can reach the change, and those that the other side lacks as they are. */
  tests: Both<readonly string[]>;
  reaching: Both<readonly string[]>;
  edited: Both<ReadonlySet<string>>;
  places: readonly Place[];
  /** Something has changed that a test may feel without reporting it, such as a data file or a dependency. */
  hasUncountedChange: boolean;
  /** The build that has to see the staged files, where the tests run its output. */
  setup: CommandSpec | undefined;

  /** The tests of one text, and the side's changed source, instrumented. */
  stage(staging: Staging): Files;
  /** What keeps all but these test files from running. */
  select(staging: Staging, files: readonly string[]): Files;
  /** `plan.logs` is a new folder, and more may be written beside it. */
  command(staging: Staging, plan: RunPlan): Omit<SideCommand, "seconds">;
  /** For the tests that ran in this folder. It gives undefined for one that cannot be varied. */
  editsIn(text: SideName, run: string): (test: Scenario) => EditSource | undefined;
  /** Ways to assert what the old side gave, none of which has run yet. */
  draftsOf(difference: Shown): SavedTest[];
  /** Whether the old code met a value that it was never written for, as its trace shows. */
  isSenseless(trace: Trace): boolean;
  /** Whatever else decides what the old side's tests do. */
  oldKey(): unknown;
  /** Whether a test of this text may fail on the other side only because a name or a signature has changed. */
  mayMisfit(text: SideName, failed: Trace, inOtherText: Trace | undefined): boolean;
}
