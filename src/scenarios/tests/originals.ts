// Which tests of a run are worth varying.

import type { Witness } from "../../compare/change/place.js";
import { type Both, SIDE_NAMES } from "../../compare/side.js";
import { idsAround, type Scenario } from "../../compare/trace.js";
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
  // A test is varied with the tests inside it.
  const reachedIn = new Map<string, Set<Witness>>();
  for (const { id } of agreeing.filter(({ role }) => role === "test")) {
    const reached = SIDE_NAMES.flatMap((side) => runs[side].traces.get(id)?.reached ?? []);
    for (const witness of reached.filter((each) => changed.has(each)))
      for (const around of idsAround(id)) reachedIn.set(around, (reachedIn.get(around) ?? new Set()).add(witness));
  }
  const editsOf = suite.editsIn(batch.texts.new, runs.new.folder);
  return agreeing.flatMap((test) => {
    const traces = SIDE_NAMES.flatMap((side) => runs[side].traces.get(test.id) ?? []);
    const isSound = test.role === "test" && traces.every(({ outcome }) => outcome === "passes");
    const reached = [...(reachedIn.get(test.id) ?? [])];
    const edits = isSound && reached.length > 0 && editsOf(test);
    return edits ? { test, reached, edits, milliseconds: traces[1]?.milliseconds ?? 0 } : [];
  });
}
