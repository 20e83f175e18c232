import type { Measurement, MetricDeclaration } from "../model/baseline.js";
import { forOperator } from "../model/failure.js";
import type { Fallible } from "../model/run.js";
import { flake, type Result } from "./flake-rule.js";

export type Reading = Fallible<Measurement>;

export interface MetricDelta extends Omit<MetricDeclaration, "runHash"> {
  base: number;
  now: number;
  delta: number;
}

export function judgeReadings(metric: MetricDeclaration, base: Measurement, readings: readonly Reading[]): Result {
  const broken = readings.find((reading) => reading.failure)?.failure;
  if (broken) return broken;
  const [first, second] = readings.map((reading) => reading.seen);
  if (!first) return "skipped";
  if (first.toolVersion !== base.toolVersion) {
    const cause = `its tool version was "${base.toolVersion}", is "${first.toolVersion}"`;
    return forOperator(cause, "install the recorded version, or ask the operator to record again");
  }
  if (first.value === base.value) return "pass";
  if (!second) return "skipped";
  if (first.value !== second.value) return flake(`measured ${first.value}, then ${second.value}`);

  const worse = metric.direction === "down" ? first.value > base.value : first.value < base.value;
  if (!worse || metric.enforce === "none") return "pass";
  return {
    kind: "metric",
    cause: `went from ${base.value} to ${first.value}, and may only go ${metric.direction}`,
    remedy: "revert or rework the change that made it worse",
  };
}

/** While recording, the two passes must measure the same. */
export function judgeMetricPasses(readings: readonly Reading[]): Result {
  const broken = readings.find((reading) => reading.failure)?.failure;
  if (broken) return broken;
  const [first, second] = readings.map((reading) => reading.seen);
  if (!first || !second) return "skipped";
  const remedy = "make it print the same every time, then record again";
  if (first.value !== second.value) return { ...flake(`measured ${first.value}, then ${second.value}`), remedy };
  if (first.toolVersion !== second.toolVersion) return { ...flake("version_cmd printed two versions"), remedy };
  return "pass";
}

export function deltaOf({ direction, enforce }: MetricDeclaration, base: number, now: number): MetricDelta {
  return { base, now, delta: now - base, direction, enforce };
}
