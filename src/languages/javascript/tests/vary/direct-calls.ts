// A changed function is called directly in place of a test that reached it, so the runner loads it as it always does.

import { posix } from "node:path";
import type { Edit } from "../../../../scenarios/tests/variation.js";
import { WEIGHTS, type WeightedEdits } from "../../../../scenarios/tests/weights.js";
import { clip } from "../../../../text/phrases.js";
import { type Expression, isCode, isEntries, partsOf, printExpression } from "../../calls/expression.js";
import type { Entered } from "../../protocol.js";
import { namesIn } from "../instrument/vocabulary.js";
import type { Arrivals } from "../seen-values.js";
import { oneLine, otherLiteralFor, SHOWN, type VariedTest } from "./inputs.js";
import type { TestBody, TestFile } from "./test-body.js";

/** From so many other calls, the arguments take the fields that they lack. */
const DONORS = 4;

/** One string, number or boolean in a call's arguments. */
interface Leaf {
  value: string | number | boolean;
  key: string;
  /** The whole, with another value in its place. */
  withValue(value: Expression): Expression;
}

export function directCalls(
  { file, body, hints, relevanceOf }: VariedTest,
  { entered, allEntered }: Arrivals,
): WeightedEdits[] {
  const isTable = namesIn(body.call).some((name) => /^(each|for)$/.test(name));
  // A function among the arguments may need the variables around it.
  const isData = ({ args }: Entered): boolean => !partsOf(args).some(isCode);
  const usable = entered.filter((call) => !isTable && hints.isCallable(call.module, call.name) && isData(call));
  return usable.map((call) => {
    const leaves = leavesOf(call.args, "", (whole) => whole).map((leaf) => ({
      ...leaf,
      weight: relevanceOf([leaf.key], leaf.value),
    }));
    const draw: WeightedEdits["draw"] = (random) => {
      if (leaves.length === 0 || random.chance(WEIGHTS.sameArguments)) return editOf(file, body, call, call.args);
      const { key, value, withValue } = random.weighted(leaves);
      const isLeftOut = key !== "" && hints.options.includes(key) && random.chance(WEIGHTS.droppedOption / 2);
      const args = withValue({
        code: isLeftOut ? "undefined" : otherLiteralFor(value, [key], hints, random),
      }) as Expression[];
      const others = random.chance(WEIGHTS.filledArguments)
        ? allEntered.filter(({ module, name }) => module === call.module && name === call.name)
        : [];
      const donors = Array.from({ length: Math.min(others.length, DONORS) }, () => random.pick(others)).filter(isData);
      const filled = donors.reduce((all, donor) => all.map((arg, at) => withEntriesOf(donor.args[at], arg)), args);
      const simpler = donors.length > 0 ? [editOf(file, body, call, args)] : [];
      return { ...editOf(file, body, call, filled), simpler };
    };
    const best = Math.max(WEIGHTS.literal, ...leaves.map(({ weight }) => weight));
    return { weight: (WEIGHTS.directCalls * best) / usable.length, draw };
  });
}

/** An object gains the fields that it lacks. */
function withEntriesOf(donor: Expression | undefined, own: Expression): Expression {
  if (donor === undefined || !isEntries(donor) || !isEntries(own)) return own;
  const lacking = donor.entries.filter(([key]) => own.entries.every(([other]) => other !== key));
  return { entries: [...own.entries, ...lacking] };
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
    told: `\`${clip(call, 20 * SHOWN)}\` in its place`,
    isWhole: true,
  };
}
