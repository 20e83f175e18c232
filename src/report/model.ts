import type { BytesOf } from "../diff/edits.js";
import type { Group } from "../diff/groups.js";
import type { Next } from "../reply/envelope.js";
import type { MetricDelta } from "../verdict/metrics.js";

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
