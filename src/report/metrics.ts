import { signed } from "../text/phrases.js";
import type { Report } from "./model.js";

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
