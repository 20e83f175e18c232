// Edits to a file of data that a test names. Other tests read the same file, so the test is given an edited copy.

import { posix } from "node:path";
import type { Visit } from "../../../../coverage/outline/syntax.js";
import { type Edit, edited } from "../../../../scenarios/tests/variation.js";
import { WEIGHTS, type WeightedEdits } from "../../../../scenarios/tests/weights.js";
import type { Random } from "../../../../search/random.js";
import { clip } from "../../../../text/phrases.js";
import { digestOf } from "../../../../util/hash.js";
import type { ChangeHints } from "../../change/hints.js";
import { inputsOf, SHOWN, type VariedTest } from "./inputs.js";

export interface DataFile {
  path: string;
  text: string;
}

/** A value in JSON, YAML, TOML, XML or CSV: a flag, a number, what is in quotes and is no key, or what is between tags. */
const VALUE =
  /(?<![\w.-])(?:true|false|-?\d+(?:\.\d+)?)(?![\w.-])|(?<=")[^"\\\n]*(?=" *[,}\]\r\n])|(?<=>)[^<>\s][^<>\n]*(?=<)/g;
const LINE = /^.*\S.*\r?\n?/gm;
const MOST_VALUES = 200;
/** In characters. A value's key stands no further before it. */
const KEY_DISTANCE = 60;

/** `dataNamedBy` gives the file that a string of the test stands for. */
export function dataFileEdits(test: VariedTest, dataNamedBy: (name: string) => DataFile | undefined): WeightedEdits[] {
  return inputsOf(test.file, test.body).flatMap(({ visit, weight }) => {
    const data = visit.node.type === "StringLiteral" ? dataNamedBy(visit.node.value) : undefined;
    if (!data) return [];
    return [...ofValues(data.text, test), ...ofLines(data.text)].map(
      (each): WeightedEdits => ({
        weight: weight * each.weight,
        draw: (random) => namingCopy(visit, data, each.draw(random)),
      }),
    );
  });
}

function ofValues(text: string, { hints, relevanceOf }: VariedTest): WeightedEdits[] {
  const values = [...text.matchAll(VALUE)].slice(0, MOST_VALUES).map(({ 0: value, index }) => {
    const words = text.slice(Math.max(0, index - KEY_DISTANCE), index).match(/[A-Za-z][\w-]*/g);
    return { value, start: index, key: words?.at(-1) ?? "" };
  });
  return values.map(({ value, start, key }) => {
    const relevance = relevanceOf([key], value);
    const share = 1 / Math.sqrt(values.filter((other) => other.key === key).length);
    return {
      weight: share * (relevance === WEIGHTS.relevance.none ? WEIGHTS.unreadInFile : relevance),
      draw: (random) => {
        const other = otherValueFor(value, hints, random);
        const [now, before] = [other, value].map((each) => `\`${clip(each, SHOWN)}\``);
        return { start, end: start + value.length, text: other, told: `${now} for ${before}` };
      },
    };
  });
}

function otherValueFor(value: string, hints: ChangeHints, random: Random): string {
  if (value === "true" || value === "false") return String(value === "false");
  if (/^-?[\d.]+$/.test(value) && Number.isFinite(Number(value))) return String(hints.numberFor(Number(value), random));
  return JSON.stringify(hints.textFor(value, random)).slice(1, -1);
}

function ofLines(text: string): WeightedEdits[] {
  const lines = [...text.matchAll(LINE)];
  const draw: WeightedEdits["draw"] = (random) => {
    const { 0: line, index: start } = random.pick(lines);
    const shown = `\`${clip(line.trim(), SHOWN)}\``;
    return random.pick([
      { start, end: start + line.length, text: "", told: `${shown} left out` },
      { start, end: start, text: line.replace(/\n?$/, "\n"), told: `${shown} twice` },
    ]);
  };
  return lines.length > 0 ? [{ weight: WEIGHTS.lineOfFile, draw }] : [];
}

/** The copy lies beside the file and has its extension, so whatever finds the one finds the other. */
function namingCopy({ node }: Visit, { path, text }: DataFile, edit: Edit): Edit {
  const copy = edited(text, 0, text.length, [edit]);
  const renamed = (name: string): string => name.replace(/(\.\w+)?$/, `.varied-${digestOf(copy).slice(0, 6)}$&`);
  const line = text.slice(0, edit.start).split("\n").length;
  return {
    ...{ start: node.start ?? 0, end: node.end ?? 0, text: JSON.stringify(renamed(Object(node).value)) },
    told: `${edit.told} in ${posix.basename(path)}:${line}`,
    file: { path: renamed(path), text: copy },
  };
}
