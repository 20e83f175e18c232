import type { BytesOf } from "../../diff/edits.js";
import type { Group } from "../../diff/groups.js";
import { signed } from "../../text/phrases.js";
import type { MetricDelta } from "../../verdict/metrics.js";
import type { Choice, MetricRow } from "../page/data.js";
import type { Banner } from "../page/document.js";

/** What `--report` shows, whichever command made it. Every string in it may be a user's text. */
export interface Report extends Banner {
  /** What `vise fuzz` found. They come before all else. */
  causes?: readonly ReportedCause[];
  /** Already ranked. */
  groups: readonly Group[];
  /** What has no diff of output: harness failures, removed probes, a changed fingerprint. */
  remarks: readonly { id: string; label: string; detail: string; output?: string | undefined }[];
  metrics: Readonly<Record<string, MetricDelta>>;
  bytesOf: BytesOf;
}

export interface ReportedCause {
  /** Its lines. */
  name: string;
  label: string;
  /** Rows of a diff of the source. */
  edit: string;
  differences: readonly { title: string; old: string; new: string; diff: string }[];
  choices: readonly Choice[];
}

const TRENDS: readonly MetricRow["trend"][] = ["worse", "better", "same"];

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
