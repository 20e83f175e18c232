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
  /** More of those, for which there is no time. They still say what the types allow. */
  untried: Expression[];
  /** The functions whose declarations have no types, so that their arguments are only guessed. */
  untyped: string[];
  signatures: Signatures;
}

const MOST_DECLARED = { inAll: 500, forEach: 60 };

export async function gatherExamples(site: ExampleSite, fromTests: TestExamples | undefined): Promise<Gathered> {
  const [docs, types] = [await examplesFromDocs(site), await examplesFromTypes(site)];
  const written = fromTests ? [docs, fromTests.of(site)] : [docs];
  const isPrivate = privateUseIn(site.subject, site.root);
  const [declared, untried] = evenlySplit(withoutRepeats(types.calls));
  return {
    calls: withoutRepeats(written.flatMap(({ calls }) => calls)).filter((call) => !isPrivate(call)),
    declared,
    untried,
    untyped: types.untyped,
    signatures: types.signatures,
    unwritable: written.reduce((sum, { unwritable }) => sum + unwritable, 0),
    notes: [...written, types].flatMap(({ notes }) => notes),
  };
}

function withoutRepeats(calls: readonly Expression[]): Expression[] {
  return [...new Map(calls.map((call) => [nameOfCall(call), call])).values()];
}

/** The first part has at least one call of every function. */
function evenlySplit(calls: readonly Expression[]): [Expression[], Expression[]] {
  const functions = new Set(calls.map(functionOf)).size;
  const count = Math.max(functions, Math.min(MOST_DECLARED.inAll, functions * MOST_DECLARED.forEach));
  const ordered = byTurns(calls, functionOf);
  return [ordered.slice(0, count), ordered.slice(count)];
}
