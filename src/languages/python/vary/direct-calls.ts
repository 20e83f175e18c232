// A changed function is called in place of a test, with the arguments that reached it.

import type { Edit } from "../../../scenarios/tests/variation.js";
import { WEIGHTS, type WeightedEdits } from "../../../scenarios/tests/weights.js";
import type { Random } from "../../../search/random.js";
import { clip } from "../../../text/phrases.js";
import type { Step, Written } from "../helper.js";
import { indentOf, otherLiteralFor, SHOWN, type VariedTest, weightOf } from "./inputs.js";

export function directCalls({ text, test, seen, hints, isCallable }: VariedTest): WeightedEdits[] {
  const calls = Object.entries(seen.calls).flatMap(([key, all]) => {
    const [module = "", name = ""] = key.split(" ");
    return isCallable(module, name)
      ? all
          .filter((each) => !Object.values(each).includes(null))
          .map((each) => ({ module, name, given: Object.entries(each) as [string, Written][] }))
      : [];
  });
  const [first, last] = [test.steps[0], test.steps.at(-1)] as [Step, Step];
  return calls.flatMap(({ module, name, given }) => {
    const leaves = given.flatMap(([parameter, { leaves: own }], at) =>
      own.map((leaf) => ({ leaf, at, weight: weightOf([parameter, ...leaf.labels], hints) })),
    );
    const draw = (random: Random): Edit => {
      const { leaf, at } = random.weighted(leaves);
      const codes = given.map(([, { code }], index) =>
        index === at ? code.slice(0, leaf.start) + otherLiteralFor(leaf, hints, random) + code.slice(leaf.end) : code,
      );
      const call = `${name}(${codes.join(", ")})`;
      return {
        start: first.start,
        end: last.end,
        text: `from ${module} import ${name}\n${indentOf(text, first)}${call}`,
        told: `\`${clip(call, 20 * SHOWN)}\` in its place`,
        isWhole: true,
      };
    };
    return leaves.length > 0
      ? { weight: (WEIGHTS.directCalls * Math.max(...leaves.map(({ weight }) => weight))) / calls.length, draw }
      : [];
  });
}
