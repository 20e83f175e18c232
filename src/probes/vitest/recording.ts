// What only a recording asks of the test files.

import { type Failure, repairable } from "../../model/failure.js";
import type { Plan } from "../../run/plan.js";
import type { Probe } from "../../run/probe.js";
import type { Results } from "../../run/results.js";
import { listOf } from "../../text/phrases.js";
import { flake } from "../../verdict/flake-rule.js";
import { fileKey } from "./protocol.js";
import type { SuiteResults } from "./suite-results.js";

const REACHED_ONCE: Failure = {
  ...flake("only one of the two passes reached it"),
  remedy: "give its test a name and a path that do not vary, then record again",
};

/** A test that fails half-way would freeze its first matchers and silently drop the rest. */
export function* failingTests({ reports, runs }: SuiteResults): Generator<[string, Failure]> {
  for (const { file, tests } of reports) {
    for (const { title, error, attempts } of tests) {
      const explained = attempts.some(({ id }) => runs.get(id)?.failure);
      if (error === undefined || explained || (attempts.length === 0 && !error.includes(".only"))) continue;
      yield [fileKey(file), repairable(`"${title}" fails: ${error}`, "make that test pass, then record again")];
    }
  }
}

export function notesOnUnfrozen({ reports }: SuiteResults): string[] {
  const titles = reports
    .flatMap(({ tests }) => tests)
    .filter(({ block, ran, error }) => error !== undefined || (block && !ran))
    .map(({ title }) => title);
  return titles.length === 0 ? [] : [`nothing was frozen from these failing or skipped tests: ${listOf(titles)}`];
}

/** The probes of the first pass that the second lacks, and those that are new in the second. */
export function reachedOnlyOnce(
  first: readonly Probe[],
  second: SuiteResults,
  earlier: Results,
  { selects }: Plan,
): [string, Failure][] {
  const lost = first.map(({ id }) => id).filter((id) => !second.probes.has(id));
  const gained = [...second.probes.values()]
    .filter((probe) => !earlier.probes.has(probe.id) && (selects?.(probe) ?? true))
    .map(({ id }) => id);
  return [...lost, ...gained].map((id) => [id, REACHED_ONCE]);
}
