// Edits to one part of a named value, wherever that was made: in a hook, by a factory, or in a file of fixtures.

import type { Visit } from "../../../../coverage/outline/syntax.js";
import type { Edit } from "../../../../scenarios/tests/variation.js";
import { WEIGHTS, type WeightedEdits } from "../../../../scenarios/tests/weights.js";
import type { Random } from "../../../../search/random.js";
import { clip } from "../../../../text/phrases.js";
import { printExpression } from "../../calls/expression.js";
import type { ChangeHints } from "../../change/hints.js";
import type { PlainData } from "../../protocol.js";
import { isNamedValue } from "../named-values.js";
import { inputsOf, labelsOf, otherLiteralFor, SHOWN, type VariedTest } from "./inputs.js";

type Path = readonly (string | number)[];

export function valueEdits({ file, body, hints, relevanceOf }: VariedTest): WeightedEdits[] {
  return inputsOf(file, body).flatMap(({ visit, weight }) => {
    const data = isNamedValue(visit) ? (file.valueAt(visit.node) ?? null) : null;
    const name = file.textOf(visit.node);
    const parts = [...partsOf(data, [])].map(([path, part]) => ({ path, part, key: path.findLast(isKey) }));
    const counts = new Map<string | undefined, number>();
    for (const { key } of parts) counts.set(key, (counts.get(key) ?? 0) + 1);
    return parts.map(({ path, part, key }) => {
      const relevance = relevanceOf(key === undefined ? [name, ...labelsOf(file, visit)] : [key], part);
      // A constant's name would hide what the value was.
      const replaced = path.length === 0 && typeof part !== "object" ? JSON.stringify(part) : pathFrom(name, path);
      // A fixture of fifty records must not take the turns of the test's own values.
      const share = 1 / Math.sqrt(counts.get(key) ?? 1);
      return {
        weight: share * weight * (relevance === WEIGHTS.relevance.none ? WEIGHTS.unreadPart : relevance),
        draw: (random) => editOf(visit, name, path, codeFor(part, pathFrom(name, path), hints, random), replaced),
      };
    });
  });
}

function isKey(step: Path[number]): step is string {
  return typeof step === "string";
}

/** The parts that can be varied: lists that have items, and whatever has no parts. */
function* partsOf(data: PlainData, path: Path): Generator<[Path, NonNullable<PlainData>]> {
  if (data === null) return;
  if (typeof data !== "object" || (Array.isArray(data) && data.length > 0)) yield [path, data];
  if (typeof data !== "object") return;
  for (const [key, part] of Array.isArray(data) ? data.entries() : Object.entries(data))
    yield* partsOf(part, [...path, key]);
}

function codeFor(part: NonNullable<PlainData>, name: string, hints: ChangeHints, random: Random): string {
  if (typeof part !== "object") return otherLiteralFor(part, [name.replace(/.*\./, "")], hints, random);
  if (random.chance(WEIGHTS.emptiedList)) return "[]";
  return random.pick([`${name}.slice(0, 1)`, `[...${name}, ${name}[0]]`, `[...${name}].reverse()`]);
}

function editOf({ node, parent }: Visit, name: string, path: Path, code: string, replaced: string): Edit {
  const shorthand = Object(parent).shorthand ? `${name}: ` : "";
  return {
    ...{ start: node.start ?? 0, end: node.end ?? 0, text: shorthand + copyWith(name, path, code) },
    told: `${clip(code, SHOWN)} for ${clip(replaced, 2 * SHOWN)}`,
  };
}

/** Other tests use the same value, so it is copied along the path. */
function copyWith(name: string, [step, ...rest]: Path, code: string): string {
  if (step === undefined) return code;
  const part = `${JSON.stringify(step)}: ${copyWith(pathFrom(name, [step]), rest, code)}`;
  return typeof step === "number" ? `Object.assign([...${name}], { ${part} })` : `({ ...${name}, ${part} })`;
}

function pathFrom(name: string, path: Path): string {
  return path.reduce<string>(
    (code, step) =>
      typeof step === "number" ? `${code}[${step}]` : printExpression({ get: step, of: { name: code } }),
    name,
  );
}
