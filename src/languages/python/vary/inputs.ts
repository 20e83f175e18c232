// A Python test that is to be varied, and what all kinds of edit do with its text.

import type { Edit } from "../../../scenarios/tests/variation.js";
import { WEIGHTS } from "../../../scenarios/tests/weights.js";
import type { Random } from "../../../search/random.js";
import type { ValueHints } from "../../../search/value-hints.js";
import { clip } from "../../../text/phrases.js";
import type { Leaf, Span, Step, TestOutline, Written } from "../helper.js";

/** What a run saw of one test. Null is what cannot be written as a literal. */
export interface Seen {
  id: string;
  /** Where it is written, which for an inherited test is not where it runs. */
  file: string | null;
  /** Which case of its table it is. */
  case: number;
  parameters: Record<string, Written | null>;
  /** By a function's module and name. */
  calls: Record<string, Record<string, Written | null>[]>;
}

export interface VariedTest {
  text: string;
  test: TestOutline;
  /** All tests of its file. */
  peers: readonly TestOutline[];
  seen: Seen;
  hints: ValueHints;
  /** For each changed function or class, the parameters that have a default. */
  optionsOf(name: string): readonly string[];
  /** Whether a direct call of this function means the same to both sides. */
  isCallable(module: string, name: string): boolean;
}

export const SHOWN = 40;
/** The share of values that become None, where the changed lines mention it. */
const AS_NONE = 0.2;
export const OPTION_VALUES = ["None", "True", "False", "0", "1", '""'];

export function otherLiteralFor({ value, isFloat }: Leaf, hints: ValueHints, random: Random): string {
  if (value === null) return random.pick(OPTION_VALUES.slice(3));
  if (hints.relevanceOf(["None"]) === "line" && random.chance(AS_NONE)) return "None";
  if (typeof value === "boolean") return value ? "False" : "True";
  if (typeof value === "string") {
    const text = hints.textFor(value, random);
    return /^(.)\1{9,}$/.test(text) ? `(${JSON.stringify(text[0])} * ${text.length})` : JSON.stringify(text);
  }
  const number = isFloat ? hints.numberFor(value, random) : Math.trunc(hints.numberFor(value, random));
  const code = isFloat && Number.isInteger(number) ? number.toFixed(1) : String(number);
  return number < 0 ? `(${code})` : code;
}

export function weightOf(labels: readonly string[], hints: ValueHints): number {
  return WEIGHTS.relevance[hints.relevanceOf(labels)];
}

export function cut(text: string, { start, end }: Span): string {
  return text.slice(start, end);
}

export function replaced(text: string, span: Span, code: string): Edit {
  const [now, before] = [code.replace(/^\((.*)\)$/, "$1"), cut(text, span)].map((each) =>
    clip(each.replace(/\s*\n\s*/g, " "), SHOWN),
  );
  return { start: span.start, end: span.end, text: code, told: `${now} for ${before}` };
}

export function inserted(text: string, before: Step, code: string): Edit {
  return { start: before.start, end: before.start, text: `${code}\n${indentOf(text, before)}`, told: "" };
}

export function appended(text: string, after: Step, code: string): Edit {
  return { start: after.end, end: after.end, text: `\n${indentOf(text, after)}${code}`, told: "" };
}

export function indentOf(text: string, { start }: Span): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", start - 1) + 1))?.[0] ?? "";
}
