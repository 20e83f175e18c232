// The literals of a change, in any language. No parser is needed, since a wrong guess costs only an input.

import { join } from "node:path";
import type { Literals } from "../../search/vocabulary.js";
import { MIB } from "../../util/files.js";
import type { Sides } from "../target.js";
import { smallText } from "./inputs.js";

const QUOTED = /(["'`])((?:\\.|(?!\1)[^\\]){1,80})\1/g;
const NUMBER = /(?<![\w.])(?:0x[\da-f]+|\d[\d_]*(?:\.\d+)?)/gi;
const NAME = /[\p{L}_][\p{L}\d_]+/gu;
const CONSTANT = /([\p{L}_][\p{L}\d_]+)(?:\s*:[^=]{1,40})?\s*:?=\s*\(?-?\d|#define\s+(\w+)/u;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };
const LONGEST_LINE = 1000;

export interface ChangedSource {
  /** The lines that one side has and the other lacks, and those that give a number to a name in them. */
  changed: string[];
  /** Every line of the changed files. */
  all: string[];
}

export function changedSource({ old, now, changes }: Sides): ChangedSource {
  const linesOf = (top: string, path: string): Set<string> => {
    const lines = smallText(join(top, path), MIB)?.split("\n") ?? [];
    return new Set(lines.filter((line) => line.length <= LONGEST_LINE).map((line) => line.trim()));
  };
  return sourceOf(
    changes.map(({ path, renamedFrom }) => [linesOf(old.top, renamedFrom ?? path), linesOf(now.top, path)]),
  );
}

function sourceOf(files: readonly (readonly [old: Set<string>, now: Set<string>])[]): ChangedSource {
  const all = files.flatMap(([old, now]) => [...new Set([...old, ...now])]);
  const edited = files.flatMap(([old, now]) => [...old, ...now].filter((line) => old.has(line) !== now.has(line)));
  const names = new Set(edited.flatMap((line) => line.match(NAME) ?? []));
  const definesName = (line: string): boolean => {
    const [, assigned, defined] = CONSTANT.exec(line) ?? [];
    return names.has(assigned ?? defined ?? "");
  };
  return { all, changed: [...new Set([...edited, ...all.filter(definesName)])] };
}

export function literalsIn(lines: readonly string[]): Literals {
  const placed = <Item>(items: Item[]): [Item, number][] => items.map((item) => [item, 0]);
  const quoted = lines.flatMap((line) => [...line.matchAll(QUOTED)].map(([, , text = ""]) => text));
  const names = lines.flatMap((line) => line.match(NAME) ?? []);
  const flags = lines.flatMap((line) => line.match(/(?<![\w-])--?[a-z][\w-]*/gi) ?? []);
  const unescaped = quoted.map((text) => text.replace(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? letter));
  return {
    strings: placed([...unescaped, ...flags]),
    numbers: placed(numbersIn(lines)),
    patterns: placed(quoted.filter((text) => /\\[dsw]|\[.+\]|\w\|\w/.test(text))),
    names: placed(names),
    options: [],
  };
}

export function numbersIn(lines: readonly string[]): number[] {
  return [
    ...new Set(lines.flatMap((line) => line.match(NUMBER) ?? []).map((text) => Number(text.replaceAll("_", "")))),
  ];
}
