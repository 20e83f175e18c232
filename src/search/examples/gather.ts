import { nameOfCall } from "../../calls/calls-file.js";
import type { Expression } from "../../calls/expression.js";
import type { SearchOptions } from "../budget.js";
import { byTurns } from "../by-turns.js";
import { functionOf } from "../contract.js";
import type { ExampleSite, Examples } from "./example-source.js";
import { examplesFromDocs } from "./from-docs.js";
import { examplesFromTypes } from "./from-types.js";
import { examplesFromTests } from "./tests/from-tests.js";

export interface Gathered extends Examples {
  /** Made up from declarations. `calls` are those that people wrote. */
  declared: Expression[];
  /** The functions whose declarations have no types, so that their arguments are only guessed. */
  untyped: string[];
}

const TEST_SECONDS = 120;
const MOST_DECLARED = 500;

export async function gatherExamples(
  site: ExampleSite,
  { tests = true, testCommand = [] }: SearchOptions,
  env: Record<string, string>,
): Promise<Gathered> {
  // These two read the files that the tests' run rewrites for a while.
  const [docs, types] = [await examplesFromDocs(site), await examplesFromTypes(site)];
  const command = testCommand.length > 0 ? [...testCommand] : undefined;
  const written = tests ? [docs, await examplesFromTests(site, { command, seconds: TEST_SECONDS, env })] : [docs];
  return {
    calls: withoutRepeats(written.flatMap(({ calls }) => calls)),
    declared: evenlyThinned(withoutRepeats(types.calls)),
    untyped: types.untyped,
    unwritable: written.reduce((sum, { unwritable }) => sum + unwritable, 0),
    notes: [...written, types].flatMap(({ notes }) => notes),
  };
}

function withoutRepeats(calls: readonly Expression[]): Expression[] {
  return [...new Map(calls.map((call) => [nameOfCall(call), call])).values()];
}

/** Every function keeps at least its first call. */
function evenlyThinned(calls: readonly Expression[]): Expression[] {
  const functions = new Set(calls.map(functionOf));
  return byTurns(calls, functionOf).slice(0, Math.max(MOST_DECLARED, functions.size));
}
