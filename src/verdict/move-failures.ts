import type { Baseline, Declaration } from "../model/baseline.js";
import { type Failure, forOperator } from "../model/failure.js";
import { alike } from "../model/observation.js";
import type { Run } from "../model/run.js";
import { countOf } from "../text/phrases.js";
import { whatChanged } from "./flake-rule.js";
import { findMoves, routesOf } from "./moves.js";

const REMEDY = "ask the operator to review the move with `vise record --preview`, or undo it";

/** The name under which a reader is shown the message that moves share. */
export const MOVED = "@moved";

/** Whether a failure has that shared message. */
export function isOnlyMoved({ move, mismatch }: Failure): boolean {
  return move !== undefined && !mismatch;
}

/** A failure for both ids of each move. They share one message, but for a new id whose result changed. */
export function moveFailures(
  recorded: Baseline["probes"],
  declared: ReadonlyMap<string, Declaration>,
  runs: ReadonlyMap<string, readonly Run[]>,
): Map<string, Failure> {
  const seen = (id: string) => runs.get(id)?.[0]?.seen;
  const now = new Map([...declared].map(([id, probe]) => [id, { ...probe, observation: seen(id) }]));
  const moves = findMoves(recorded, now).map((move) => {
    const [expect, got] = [recorded.get(move.from)?.observation, seen(move.to)];
    return { move, hasResult: !!got, mismatch: expect && got && !alike(expect, got) ? { expect, got } : undefined };
  });
  const changed = moves.filter(({ mismatch }) => mismatch).length;
  const unknown = moves.filter(({ hasResult }) => !hasResult).length;
  const tally = Object.entries({
    "with the same result": moves.length - changed - unknown,
    "with another result": changed,
    "not compared": unknown,
  }).flatMap(([what, count]) => (count > 0 ? `${count} ${what}` : []));
  const routes = routesOf(
    moves.map(({ move }) => move),
    3,
  );
  const shared = forOperator(`${countOf(moves.length, "probe")} moved (${routes}): ${tally.join(", ")}`, REMEDY);

  const failures = new Map<string, Failure>();
  for (const { move, mismatch } of moves) {
    const own = mismatch && { cause: `moved, and ${whatChanged(mismatch.expect, mismatch.got)}`, mismatch };
    failures.set(move.from, { ...shared, move }).set(move.to, { ...shared, move, ...own });
  }
  return failures;
}
