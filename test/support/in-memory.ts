// Runs the search with a function in place of a program.

import { CallEditor, reachOfCall } from "../../src/languages/javascript/inputs/call-editor.js";
import { Contract } from "../../src/languages/javascript/inputs/contract.js";
import { Budget } from "../../src/search/budget.js";
import { Random } from "../../src/search/random.js";
import { explore, Search } from "../../src/search/search.js";

const SEEDS = Array.from({ length: 100 }, (_, seed) => seed);

/** `edits` makes the part of a scenario that edits and simplifies inputs, and `program` gives an input's trial. */
export async function searchInMemory({ seed = 0, runs, examples, edits, program, deadline = undefined, ...more }) {
  const random = new Random(seed);
  const trialOf = (input) => ({ input, symptoms: [], ...program(input) });
  const ran = [];
  const search = new Search(
    Object.assign(edits(random), {
      hasRoom: ({ length }) => length < 20,
      run: async (batch) => {
        ran.push(...batch);
        return batch.map(trialOf);
      },
      effortFor: () => ({ rounds: 100, atOnce: 16 }),
      retry: async (candidates) => candidates.map(({ input }) => trialOf(input)),
      confirm: async (suspects) => suspects,
      ...more,
    }),
    random,
  );
  search.learn(examples.map(trialOf), { areExamples: true });
  await explore([search], new Budget({ runs }));
  const { findings, unconfirmed } = await search.conclude(deadline);
  return { ran, found: findings.map(({ input }) => input), unconfirmed };
}

/** Only the example is a parent. */
export function searchCallsInMemory(example, { differs = () => false, methods = [], ...more }) {
  const result = { text: "", methods };
  return searchInMemory({
    ...{ examples: [example], edits: (random) => new CallEditor(new Contract([example]), random) },
    program: (call) => ({ result, reach: reachOfCall(call, result), symptoms: differs(call) ? ["differs"] : [] }),
    ...more,
  });
}

export function reaching(features, more = {}) {
  return { features, changed: [], family: "", promise: 1, cost: 1, ...more };
}

/** The results of the seeds that missed, beyond the ten in a hundred that may. */
export async function missesOf(expected, resultOf) {
  const results = [];
  for (const seed of SEEDS) results.push(await resultOf(seed));
  return results.filter((result) => result !== expected).slice(10);
}
