// Joins the baselines of two branches, entry by entry.

import { isDeepStrictEqual } from "node:util";
import {
  type Baseline,
  DISPUTED,
  type Fingerprint,
  type FrozenMetric,
  type FrozenProbe,
  withoutOrigin,
} from "../model/baseline.js";
import { withResultsMoved } from "./moved-results.js";
import { CONFLICT, choose, mapSides, type Sides } from "./three-way.js";

export interface JoinedBaseline {
  baseline: Baseline;
  /** What both sides changed, each in its own way. */
  disputed: string[];
}

interface Rule<Value> {
  isSame(a: Value, b: Value): boolean;
  /** Whether `now` cannot have come from this version. */
  isLater(now: Value, known: Value): boolean;
  /** Makes a value that no gate passes. */
  dispute(older: Value): Value;
}

const PROBES: Rule<FrozenProbe> = {
  isSame: freezeTheSame,
  // git's own merge can mix the lines of two entries, but makes up no commit.
  isLater: (now, known) => now.recordedCommit !== known.recordedCommit,
  dispute: asDisputed,
};

/** `current` is the working tree's baseline, if it can be read. What has been recorded there since the merge stays. */
export function joinBaselines(versions: Sides<Baseline | undefined>, current?: Baseline): JoinedBaseline | undefined {
  const sides = withResultsMoved(versions);
  const disputed: string[] = [];
  const settle = <Value>(
    id: string,
    pick: (baseline: Baseline) => Value | undefined,
    rule: Rule<Value>,
  ): Value | undefined => {
    const values = mapSides(sides, (side) => side && pick(side));
    const now = current && pick(current);
    const older = values.base ?? values.ours ?? values.theirs;
    const known = [...Object.values(values), older && rule.dispute(older)].filter((value) => value !== undefined);
    if (now !== undefined && known.every((value) => rule.isLater(now, value))) return now;
    const chosen = choose(values, rule.isSame);
    if (chosen !== CONFLICT) return chosen;
    disputed.push(id);
    // The older value lets a review show all that has changed.
    return rule.dispute(older as Value);
  };
  const settleEach = <Value>(
    pick: (baseline: Baseline) => ReadonlyMap<string, Value>,
    rule: Rule<Value>,
    prefix = "",
  ): Map<string, Value> => {
    const keys = new Set([sides.ours, sides.theirs, current].flatMap((side) => (side ? [...pick(side).keys()] : [])));
    return new Map(
      [...keys].flatMap((key) => {
        const value = settle(prefix + key, (side) => pick(side).get(key), rule);
        return value === undefined ? [] : [[key, value] as const];
      }),
    );
  };

  // The gate compares this with the machine itself, so it needs no mark.
  const fingerprint = settle(
    "fingerprint",
    (side) => side.fingerprint,
    plainRule<Fingerprint>((older) => older),
  );
  if (!fingerprint) return undefined;
  const probes = settleEach((side) => side.probes, PROBES);
  const metrics = settleEach((side) => side.metrics, plainRule<FrozenMetric>(asDisputed));
  const guarded = settleEach(
    (side) => side.protected,
    plainRule(() => DISPUTED),
    "@protect ",
  );
  return { baseline: { fingerprint, probes, metrics, protected: guarded }, disputed };
}

function plainRule<Value>(dispute: Rule<Value>["dispute"]): Rule<Value> {
  return { isSame: isDeepStrictEqual, isLater: (now, known) => !isDeepStrictEqual(now, known), dispute };
}

function asDisputed<Entry extends { runHash: string }>(entry: Entry): Entry {
  return { ...entry, runHash: DISPUTED };
}

function freezeTheSame(a: FrozenProbe, b: FrozenProbe): boolean {
  return isDeepStrictEqual(withoutOrigin(a), withoutOrigin(b));
}
