import type { BytesOf } from "../../diff/edits.js";
import type { Group } from "../../diff/groups.js";
import type { Next } from "../../reply/envelope.js";
import { signed } from "../../text/phrases.js";
import type { MetricDelta } from "../../verdict/metrics.js";

/** What `--report` shows, whichever command made it. Every string in it may be a user's text. */
export interface Report {
  /** Such as "vise verify". */
  command: string;
  /** The verdict line, or what stands in its place for a preview or a diff. */
  headline: string;
  tone: "green" | "red" | "indeterminate" | "neutral";
  lock?: string | undefined;
  next: Next;
  /** Already ranked. */
  groups: readonly Group[];
  /** What has no diff of output: harness failures, removed probes, a changed fingerprint. */
  remarks: readonly { id: string; label: string; detail: string; output?: string | undefined }[];
  metrics: Readonly<Record<string, MetricDelta>>;
  bytesOf: BytesOf;
}

export interface MetricRow {
  id: string;
  base: number;
  now: number;
  change: string;
  trend: (typeof TRENDS)[number];
}

const TRENDS = ["worse", "better", "same"] as const;

/** The worse ones first. */
export function metricRows(metrics: Report["metrics"]): MetricRow[] {
  return Object.entries(metrics)
    .map(([id, { base, now, delta, direction }]): MetricRow => {
      const improved = direction === "up" ? delta > 0 : delta < 0;
      const change = signed(delta);
      return { id, base, now, change, trend: delta === 0 ? "same" : improved ? "better" : "worse" };
    })
    .sort((a, b) => TRENDS.indexOf(a.trend) - TRENDS.indexOf(b.trend));
}
