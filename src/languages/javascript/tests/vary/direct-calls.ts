// A changed function is called directly in place of a test that reached it, so the runner loads it as it always does.

import { posix } from "node:path";
import type { Edit } from "../../../../scenarios/tests/variation.js";
import { clip } from "../../../../text/phrases.js";
import { type Expression, isCode, isEntries, partsOf, printExpression } from "../../calls/expression.js";

import type { Entered } from "../../protocol.js";
import { namesIn } from "../instrument/vocabulary.js";
import { oneLine, otherLiteralFor, SHOWN, type VariedTest } from "./inputs.js";
import type { TestBody, TestFile } from "./test-body.js";
import { WEIGHTS, type WeightedEdits } from "./weights.js";

/** One string, number or boolean in a call's arguments. */
interface Leaf {
  value: string | number | boolean;
  key: string;
  /** The whole, with another value in its place. */
  withValue(value: Expression): Expression;
}

/** `entered` are the calls that this test led to. */
export function directCalls(
  { file, body, hints, relevanceOf }: VariedTest,
  entered: readonly Entered[],
): WeightedEdits[] {
  const isTable = namesIn(body.call).some((name) => /^(each|for)$/.test(name));
  const usable = entered.filter(
    // A function among the arguments may need the variables around it.
    ({ module, name, args }) => !isTable && hints.isCallable(module, name) && !partsOf(args).some(isCode),
  );
  return usable.flatMap((call) => {
    const leaves = leavesOf(call.args, "", (whole) => whole).map((leaf) => ({
      ...leaf,
      weight: relevanceOf([leaf.key], leaf.value),
    }));
    const draw: WeightedEdits["draw"] = (random) => {
      const { value, withValue } = random.weighted(leaves);
      return editOf(file, body, call, withValue({ code: otherLiteralFor(value, hints, random) }) as Expression[]);
    };
    const best = Math.max(...leaves.map(({ weight }) => weight));
    return leaves.length > 0 ? { weight: (WEIGHTS.directCalls * best) / usable.length, draw } : [];
  });
}

function leavesOf(value: Expression, key: string, withValue: Leaf["withValue"]): Leaf[] {
  if (typeof value !== "object") return [{ value, key, withValue }];
  if (Array.isArray(value))
    return value.flatMap((item, at) => leavesOf(item, key, (other) => withValue(value.with(at, other))));
  if (!isEntries(value)) return [];
  return value.entries.flatMap(([name, part], at) =>
    leavesOf(part, name, (other) => withValue({ entries: value.entries.with(at, [name, other]) })),
  );
}

function editOf(file: TestFile, { code }: TestBody, { module, name }: Entered, args: Expression[]): Edit {
  const specifier = JSON.stringify(posix.relative(posix.dirname(file.path), module).replace(/^(?!\.\.\/)/, "./"));
  const isModule = file.visits.some(({ node }) => node.type === "ImportDeclaration");
  const exports = isModule ? `await import(${specifier})` : `require(${specifier})`;
  // A CommonJS module is its own default export.
  const callee = name === "default" ? "exported.default ?? exported" : `exported.${name} ?? exported.default.${name}`;
  const local =
    name === "default"
      ? posix
          .basename(module)
          .replace(/\..*/, "")
          .replace(/^\d|\W/g, "_")
      : name;
  const call = oneLine(printExpression({ call: { name: local }, args }));
  return {
    ...{ start: code.start ?? 0, end: code.end ?? 0 },
    text: `async () => { const exported = ${exports}; const ${local} = ${callee}; await ${call}; }`,
    told: `\`${clip(call, 5 * SHOWN)}\` in its place`,
  };
}
