// What a page carries as JSON. Node writes it and the browser draws it, so this file depends on neither.

import type { LineState } from "../../coverage/line-states.js";

export interface ChangesPageData {
  entries: ChangeEntry[];
  metrics: MetricRow[];
}

/** A group or a remark. */
export interface ChangeEntry {
  members: [Member, ...Member[]];
  tags: string[];
}

/** A probe of a group, or the subject of a remark. With neither text nor panes, the page had no room for it. */
export interface Member {
  id: string;
  text?: string | undefined;
  panes?: Pane[] | undefined;
  /** What cut panes open to. */
  opened?: Pane[] | undefined;
  /** Prints what the page leaves out. */
  command?: string | undefined;
  choices?: Choice[];
}

/** One thing that the reader can do. */
export interface Choice {
  text: string;
  command: string;
}

/** How one output changed. */
export interface Pane {
  title: string;
  /** What gave this output, to be shown exactly. */
  input?: string;
  /** Of the two sides. */
  headings?: [string, string];
  /** Data URIs, before and after. An empty one stands for a file that is not there. */
  images?: string[];
  rows: DiffRow[];
  /** Whether lines, rows or outputs are left out. */
  cut?: boolean;
}

/** Two lines beside each other, or a note on what lies between them. */
export type DiffRow = { before?: DiffSide | undefined; after?: DiffSide | undefined; same?: boolean } | string;

export interface DiffSide {
  line?: number;
  spans: DiffSpan[];
}

/** A piece of a line, and whether it is what changed. */
export type DiffSpan = [text: string, marked?: true];

export interface MetricRow {
  id: string;
  base: number;
  now: number;
  change: string;
  trend: "worse" | "better" | "same";
}

export interface CoveragePageData {
  notes: string[];
  listings: Listing[];
  probes: string[];
  /** Many lines are reached by the same probes, so each set is listed once. */
  reaches: Reach[];
}

/** The probes that reach a line: how many, and the first of them, by their index in `probes`. */
export interface Reach {
  count: number;
  named: number[];
}

/** A file's counted lines with a little of their surroundings, in runs of adjacent lines. */
export interface Listing {
  path: string;
  counts: Record<LineState, number>;
  runs: ListedLine[][];
}

/** A line that is only there for context has no state. `reach` is an index in `reaches`. */
export type ListedLine = [line: number, text: string, state: LineState | null, reach?: number];
