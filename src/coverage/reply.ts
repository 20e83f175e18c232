import type { Envelope } from "../reply/envelope.js";
import { countOf } from "../text/phrases.js";
import { type LineState, nameOf, STATES, tallyOf } from "./line-states.js";

export interface CoverageReply extends Envelope {
  /** The commit that the lines have changed since. */
  since?: string | undefined;
  counts: Record<LineState, number>;
  /** The executed share of the counted lines, rounded down. Absent where none is counted. */
  percent?: number | undefined;
  files: Record<string, Record<LineState, number[]>>;
  unmeasured: string[];
  notes: string[];
  line?: LineReply | undefined;
}

export interface LineReply {
  file: string;
  line: number;
  state: LineState | "unmeasured" | "not_counted";
  probes: string[];
  /** The probes that run it only as its module loads. */
  loading: string[];
}

export function coverageHeadline({ since, counts, percent, unmeasured, line }: CoverageReply): string {
  if (line) return `COVERAGE — ${line.file}:${line.line} is ${nameOf(line.state)}`;
  const [lines, when] = since ? ["changed lines", ` since ${since.slice(0, 7)}`] : ["lines", ""];
  const measured =
    percent === undefined
      ? `no ${lines} ${unmeasured.length > 0 ? "measured" : "to count"}${when}`
      : `${counts.executed}/${totalOf(counts)} ${lines} executed (${percent}%)${when}`;
  const rest = [
    ...tallyOf(counts, STATES.slice(1)),
    ...(unmeasured.length > 0 ? [`${countOf(unmeasured.length, "file")} unmeasured`] : []),
  ];
  return `COVERAGE — ${measured}${rest.length > 0 ? `: ${rest.join(", ")}` : ""}`;
}

export function totalOf(counts: CoverageReply["counts"]): number {
  return STATES.reduce((sum, state) => sum + counts[state], 0);
}
