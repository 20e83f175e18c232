// What `vise fuzz` needs of a thing whose inputs it varies: a module's functions, or a command.

import type { Gravity } from "../compare/causes/cause.js";
import type { Witness } from "../compare/change/place.js";
import type { Both, SideName } from "../compare/side.js";
import type { FileChange } from "../git/changes.js";
import type { WatchedFile } from "../languages/javascript/protocol.js";
import type { Deadline, Search } from "../search/search.js";
import type { Trial } from "../search/trial.js";
import type { SearchTree } from "./search-tree.js";

/** The two programs, both built. */
export interface Sides {
  old: SearchTree;
  now: SearchTree;
  /** Paths are from git's top level. */
  changes: readonly FileChange[];
}

/** The smallest input for one way in which the sides differ. It has come again in fresh processes. */
export interface Finding {
  probe?: string | undefined;
  /** As a person would write it. It is also what is kept for the next run. */
  input: string;
  /** What each side did, as text. */
  old: string;
  new: string;
  isInContract: boolean;
  gravity: Gravity;
  /** All that each side did, where `old` and `new` have only a part, or have what does not count. */
  whole?: Both<string>;
}

export interface Found {
  findings: Finding[];
  /** What the new side gives for each of these, as its files are now. Undefined means that it is broken in another way. */
  repeat(findings: readonly Finding[]): Promise<(string | undefined)[]>;
}

export interface Target {
  /** The key under which its findings are kept. */
  readonly name: string;
  readonly search: Pick<Search<Trial>, "step">;
  /** How many inputs both sides have answered. */
  readonly compared: number;
  /** Loads the program on both sides, where that is a step of its own. */
  load?(): Promise<unknown>;
  /** Tries the findings of earlier runs, then the examples. False means that there is nothing to vary. */
  start(remembered: readonly string[]): Promise<boolean>;
  /** Shrinks and confirms what differed. */
  finish(deadline: Deadline): Promise<Found & { notes: string[] }>;
  /** Repeats inputs that were compared, on a side whose changed source now has counters. */
  witness(side: SideName, watched: readonly WatchedFile[]): Promise<Witness[]>;
  /** Those of the inputs that could be recorded beside the probe's own. Without it, all could. */
  recordable?(inputs: readonly string[], root: string): Promise<string[]>;
  /** Adds these inputs to the probe's calls or cases in the user's project, and gives the files that it wrote. */
  save(inputs: readonly string[], root: string): string[];
}
