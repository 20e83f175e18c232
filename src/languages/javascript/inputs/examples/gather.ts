import { byTurns } from "../../../../search/by-turns.js";
import { nameOfCall } from "../../calls/calls-file.js";
import type { Expression } from "../../calls/expression.js";
import { privateUseIn } from "../../calls/public-calls.js";
import { functionOf } from "../contract.js";
import type { ExampleSite, Examples, TestExamples } from "./example-source.js";
import { examplesFromDocs } from "./from-docs.js";
import { examplesFromTypes } from "./from-types.js";

import type { Signatures } from "./types/inner-signatures.js";

export interface Gathered extends Examples {
  /** Made up from declarations. `calls` are those that people wrote. */
  declared: Expression[];
  /** The functions whose declarations have no types, so that their arguments are only guessed. */
  untyped: string[];
  signatures: Signatures;
}

const MOST_DECLARED = 500;

export async function gatherExamples(site: ExampleSite, fromTests: TestExamples | undefined): Promise<Gathered> {
  const [docs, types] = [await examplesFromDocs(site), await examplesFromTypes(site)];
  const written = fromTests ? [docs, fromTests.of(site)] : [docs];
  const isPrivate = privateUseIn(site.subject, site.root);
  return {
    calls: withoutRepeats(written.flatMap(({ calls }) => calls)).filter((call) => !isPrivate(call)),
    declared: evenlyThinned(withoutRepeats(types.calls)),
    untyped: types.untyped,
    signatures: types.signatures,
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
