// One side may move a probe whose result the other changes. Without this, that would read as a removal against a change.

import { isDeepStrictEqual } from "node:util";
import { type Baseline, DISPUTED } from "../model/baseline.js";
import { findMoves } from "../verdict/moves.js";
import type { Sides } from "./three-way.js";

/** The same sides, with each such result under its new id. */
export function withResultsMoved(sides: Sides<Baseline | undefined>): Sides<Baseline | undefined> {
  const { base, ours, theirs } = sides;
  if (!base || !ours || !theirs) return sides;
  const [own, other] = [new Map(ours.probes), new Map(theirs.probes)];
  for (const [mover, changer] of [
    [own, other],
    [other, own],
  ] as const) {
    for (const { from, to } of findMoves(base.probes, mover)) {
      const [older, moved, changed] = [base.probes.get(from), mover.get(to), changer.get(from)];
      if (!older || !moved || !changed || changer.has(to)) continue;
      const unchanged = {
        ...older,
        recordedCommit: changed.recordedCommit,
        ...(changed.node && { node: changed.node }),
      };
      if (isDeepStrictEqual(changed, unchanged)) continue;
      const isOnlyResult = isDeepStrictEqual({ ...changed, observation: older.observation }, unchanged);
      const fits =
        isOnlyResult && moved.rules === older.rules && isDeepStrictEqual(moved.observation, older.observation);
      mover.set(
        to,
        fits
          ? { ...moved, observation: changed.observation }
          : { ...moved, observation: older.observation, rules: older.rules, runHash: DISPUTED },
      );
      changer.set(from, unchanged);
    }
  }
  return { base, ours: { ...ours, probes: own }, theirs: { ...theirs, probes: other } };
}
