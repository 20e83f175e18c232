// The ways in which two texts of one call differ. A change that every call shows, such as a new field, must not hide a rare one.

import { withoutEngineWords } from "./engine-errors.js";

/** A result, or all the lines on one effect. */
interface Part {
  about: "result" | "callback" | "argument" | "state" | "effect";
  sections: string[];
}

const HEADING =
  /^(?=step \d+:$|argument [^\n]*? (?:is now|was called) |(?:stdout|stderr|leaves|sets|adds to|changes the) )/m;
const STEP = /^step \d+:\n/;
const FIRST_STEP = "step 1:\n";
const ARGUMENT = /^argument [^\n]*? (is now|was called) /;
const SHAPES: readonly [RegExp, string][] = [
  [/^(undefined|null)$/, "nothing"],
  [/^(true|false)$/, "a flag"],
  [/^(-?\d.*|NaN|-?Infinity)$/, "a number"],
  [/^"/, "a text"],
];
const ANY_SHAPE = /\b(nothing|a flag|a number|a text|an object)\b/g;

/** Two texts that differ have at least one. */
export function symptomsOf(before: string, after: string): string[] {
  const symptoms = new Set(differingParts(before, after).map(({ symptom }) => symptom));
  return symptoms.size > 0 ? [...symptoms] : ["another order"];
}

/** The symptom without the types of its values, since one fault shows in values of many types. */
export function broadly(symptom: string): string {
  return symptom.replace(/^(argument|state|effect)$/, "a value to a value").replace(ANY_SHAPE, "a value");
}

export function isReworded(symptom: string): boolean {
  return /^throws.* to throws/s.test(symptom);
}

/** Where the texts have other symptoms too, only the parts that have these. */
export function narrowedTo(
  symptoms: readonly string[],
  before: string,
  after: string,
): [before: string, after: string] {
  const parts = differingParts(before, after);
  const own = parts.filter((part) => symptoms.includes(part.symptom));
  if (own.length === 0 || own.length === parts.length) return [before, after];
  return [own.map(({ old }) => old).join(""), own.map(({ now }) => now).join("")];
}

function differingParts(before: string, after: string): { symptom: string; old: string; now: string }[] {
  const [olds, nows] = [partsIn(before), partsIn(after)];
  const differing = [];
  // The first step has a text only where it throws.
  const first = [...nows].filter(([name]) => name === FIRST_STEP);
  for (const [name, { about }] of new Map([...first, ...olds, ...nows])) {
    const [oldSections, nowSections] = [olds.get(name)?.sections ?? [], nows.get(name)?.sections ?? []];
    const [old, now] = [oldSections.join(""), nowSections.join("")];
    if (old === now || withoutEngineWords(old) === withoutEngineWords(now)) continue;
    if (about === "result") {
      const shapes = [old, now].map((text) => shapeOf(withoutEngineWords(text)));
      const symptom = shapes.join(" to ");
      if (!shapes.some((shape) => shape.startsWith("throws"))) differing.push({ symptom, old, now });
      // The sides have stopped in different places, so whatever follows says nothing more.
      else return [...differing, { symptom: broadly(symptom), old, now }];
    } else if (about === "callback") {
      const more = nowSections.length - oldSections.length;
      const symptom = more === 0 ? "other callbacks" : more > 0 ? "more callbacks" : "fewer callbacks";
      differing.push({ symptom, old, now });
    } else differing.push({ symptom: about, old, now });
  }
  return differing;
}

function partsIn(text: string): Map<string, Part> {
  const parts = new Map<string, Part>();
  for (const section of text.split(HEADING)) {
    const [name, about] = headingOf(section);
    const part = parts.get(name) ?? { about, sections: [] };
    part.sections.push(section);
    parts.set(name, part);
  }
  return parts;
}

function headingOf(section: string): [name: string, about: Part["about"]] {
  const [argument, verb] = ARGUMENT.exec(section) ?? [];
  if (argument) return [argument, verb === "is now" ? "argument" : "callback"];
  if (section.startsWith("leaves its object")) return ["state", "state"];
  const [step] = STEP.exec(section) ?? [];
  return step || section.search(HEADING) !== 0 ? [step ?? "result", "result"] : ["effect", "effect"];
}

/** Of an error, its class and first word. The rest of its message may quote the input. */
function shapeOf(section: string): string {
  const text = section.replace(STEP, "");
  if (text.startsWith("throws")) return /^.*(\n *"message": "\p{L}*)?/u.exec(text)?.[0] ?? "";
  const [line = ""] = text.split("\n", 1);
  return SHAPES.find(([pattern]) => pattern.test(line))?.[1] ?? "an object";
}
