// What a page carries as JSON. Node writes it and the browser draws it, so this file depends on neither.

import type { LineState } from "../../coverage/line-states.js";

export interface ChangesPageData {
  entries: ChangeEntry[];
  metrics: MetricRow[];
  /** How many entries have only their ids. */
  cut: number;
}

/** A group or a remark. */
export interface ChangeEntry {
  ids: string[];
  tags: string[];
  text?: string;
  panes?: Pane[];
}

/** How one output changed. */
export interface Pane {
  title: string;
  /** Data URIs, before and after. An empty one stands for a file that is not there. */
  images?: string[];
  rows: DiffRow[];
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
}

/** A file's counted lines with a little of their surroundings, in runs of adjacent lines. */
export interface Listing {
  path: string;
  counts: Record<LineState, number>;
  runs: ListedLine[][];
}

/** A line that is only there for context has no state. */
export type ListedLine = [line: number, text: string, state: LineState | null];
