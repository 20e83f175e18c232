// Edits that make one call of a method fail, on a real object that the test has made, such as a store.

import type { Edit } from "../../../../scenarios/tests/variation.js";
import { WEIGHTS, type WeightedEdits } from "../../../../scenarios/tests/weights.js";
import { wordsOf } from "../../../../search/value-hints.js";
import type { FallibleCall } from "../../change/fallible-calls.js";
import { ERROR } from "./failure-edits.js";
import type { VariedTest } from "./inputs.js";

/** The first call often only sets the scene for the one that the changed code makes. */
const ORDINALS = ["first", "second", "third"];

export function methodFailures({ file, body, hints }: VariedTest): WeightedEdits[] {
  return body.steps.flatMap(({ node }) => {
    const [{ id, init } = {}] = node.type === "VariableDeclaration" ? node.declarations : [];
    if (id?.type !== "Identifier" || init?.type !== "NewExpression") return [];
    const words = wordsOf(`${id.name} ${file.textOf(init.callee)}`);
    const mayBeOwner = ({ owner }: FallibleCall): boolean =>
      owner === "" || owner === id.name || wordsOf(owner).some((word) => words.includes(word));
    return hints.fallibleCalls.filter(mayBeOwner).map((call): WeightedEdits => {
      const edits = ORDINALS.map((_, count) => failing(id.name, call, count, node.end ?? 0));
      return { weight: WEIGHTS.failure * WEIGHTS.relevance.line, draw: (random) => random.pick(edits) };
    });
  });
}

/** So many calls succeed before the one that fails. */
function failing(name: string, { method, errorName }: FallibleCall, count: number, at: number): Edit {
  const member = `${name}.${method}`;
  const failure = errorName ? `process.nextTick(args.at(-1), ${ERROR})` : `Promise.reject(${ERROR})`;
  const standIn = `(...args) => calls++ === ${count} ? ${failure} : real.apply(${name}, args)`;
  const text = `;{ const real = ${member}; let calls = 0; if (real) ${member} = ${standIn}; }`;
  return { start: at, end: at, text, told: `the ${ORDINALS[count]} call of ${member} failing` };
}
