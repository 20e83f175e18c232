// A change, as the pieces that each have to be accounted for. Paths are from git's top level.

import type { Both, SideName } from "../side.js";

/** A file that differs. A side may lack it, and then has no text. */
export interface ChangedFile {
  paths: Both<string>;
  texts: Both<string | undefined>;
}

/** Something that a run can report, such as a counter in the source that ran or a file that was read. */
export type Witness = string;

export interface Place {
  /** In the working tree. Removed code stands at the line where it is missing. */
  path: string;
  line: number | undefined;
  /**
   * Only `code` has to be compared. The others are listed so that a scenario which meets them counts as exposed. What is
   * `near` only leads to changed code, as the start of its function does, and has its nearest witness first.
   */
  kind: "code" | "near" | "harmless" | "new" | "asset";
  /** It is compared once a compared scenario reports any of these. */
  witnesses: readonly Witness[];
  /** Why it is not compared, if none does. */
  why: string;
  /** Names the part of its line that has to run, where the rest of that line can run without it. */
  part?: string | undefined;
  /** The places of one file and group, such as a function, are accepted together. */
  group: string;
  /** What has changed, whatever its layout. An acceptance lapses when this does. */
  text: string;
}

export const witnessOf = {
  counter: (side: SideName, counter: number): Witness => `${side}:${counter}`,
  /** For a program that only reports lines. */
  line: (side: SideName, path: string, line: number): Witness => `${side}:${path}:${line}`,
  read: (path: string): Witness => `read:${path}`,
  /** Of a table in this file. */
  entry: (path: string, keys: readonly (string | number)[]): Witness => `entry:${path}:${JSON.stringify(keys)}`,
  /** The function was called that is handed over by the call which ends at this offset. */
  handler: (side: SideName, path: string, end: number): Witness => `handler:${side}:${path}:${end}`,
  /** A test of this file was compared. */
  test: (path: string): Witness => `test:${path}`,
  /** The exported value of this name was compared. */
  export: (name: string): Witness => `export:${name}`,
  /** This entry point loaded on both sides. */
  entryPoint: (specifier: string): Witness => `loads:${specifier}`,
};

/** The keys of an entry of this file, if that is what the witness is of. */
export function entryKeysIn(witness: Witness, path: string): (string | number)[] | undefined {
  const start = `entry:${path}:`;
  return witness.startsWith(start) ? JSON.parse(witness.slice(start.length)) : undefined;
}

/** What a process reports: a number is one of its side's counters. */
export function reported(side: SideName, report: number | string): Witness {
  return typeof report === "number" ? witnessOf.counter(side, report) : report;
}

/** A place that stands for a file as a whole. */
export function wholeFile({ paths, texts }: ChangedFile, given: Pick<Place, "kind"> & Partial<Place>): Place {
  const text = JSON.stringify([paths, texts]);
  return { path: paths.new, line: undefined, witnesses: [], why: "", group: "", text, ...given };
}
