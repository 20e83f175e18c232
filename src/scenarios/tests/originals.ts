// Which tests of a run are worth varying.

import { type Both, SIDE_NAMES } from "../../compare/side.js";
import type { Scenario } from "../../compare/trace.js";
import type { Batch } from "./paired-runs.js";
import type { Run } from "./runner.js";
import type { Suite } from "./suite.js";
import type { Original } from "./vary-tests.js";

/** Of the `agreeing` scenarios, the tests that pass and that reach the change. */
export function originalsIn(suite: Suite, batch: Batch, runs: Both<Run>, agreeing: readonly Scenario[]): Original[] {
  const isReached = new Set(
    agreeing.flatMap(({ id, role }) =>
      role === "test" ? SIDE_NAMES.flatMap((side) => runs[side].traces.get(id)?.reached ?? []) : [],
    ),
  );
  // A handler that no test has run is best approached from the tests that made it.
  const changed = new Set(
    suite.places.flatMap(({ kind, line, witnesses }) => {
      if (!line || (kind !== "code" && kind !== "near")) return [];
      return kind === "code" ? witnesses : (witnesses.find((witness) => isReached.has(witness)) ?? []);
    }),
  );
  const editsOf = suite.editsIn(batch.texts.new, runs.new.folder);
  return agreeing.flatMap((test) => {
    const traces = SIDE_NAMES.flatMap((side) => runs[side].traces.get(test.id) ?? []);
    const isSound = test.role === "test" && traces.every(({ outcome }) => outcome === "passes");
    const reached = traces.flatMap((trace) => trace.reached).filter((witness) => changed.has(witness));
    const edits = isSound && reached.length > 0 && editsOf(test);
    return edits ? { test, reached, edits, milliseconds: traces[1]?.milliseconds ?? 0 } : [];
  });
}
