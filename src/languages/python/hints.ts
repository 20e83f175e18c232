// What the changed Python cares about.

import { SIDE_NAMES } from "../../compare/side.js";
import { onOneSide, ValueHints } from "../../search/value-hints.js";
import type { Token } from "./helper.js";
import type { ChangedUnit } from "./source-places.js";

/** The names under which `edge-values.ts` knows what these treat apart. */
const KNOWN_AS: readonly [RegExp, string][] = [
  [/^(un)?quote(_plus)?$|^url(parse|split|encode)$/, "decodeURI"],
  [/^(int|float|round|Decimal|isdigit|isnumeric)$/, "Number"],
  [/^[lr]?strip$/, "trim"],
  [/^(lower|upper|casefold|title|capitalize|sorted)$/, "toLowerCase"],
  [/^(r?partition|rsplit|splitlines|r?find|sub)$/, "split"],
  [/^(startswith|endswith|removeprefix|removesuffix|In|NotIn)$/, "includes"],
  [/^(splitext|suffix|stem|normpath)$/, "extname"],
  [/^(compile|search|fullmatch)$/, "RegExp"],
  [/^(Or|And|Not|Is|IsNot|bool)$/, "||"],
];

export function hintsOf(changed: readonly ChangedUnit[]): ValueHints {
  const versions = changed.flatMap(({ units, tokens }) =>
    SIDE_NAMES.map((side) => ({ unit: units[side], own: tokens[side] })),
  );
  const inFunctions = versions.flatMap(({ unit }) => unit?.tokens ?? []);
  const onLines = versions.flatMap(
    ({ unit, own }) => unit?.tokens.filter(({ line }) => own.some(({ token }) => token.line === line)) ?? [],
  );
  const constants = inFunctions.flatMap(({ word, text }) => (/^\w* ['"\d]/.test(text) ? [word] : []));
  const at = <Item>(item: Item): [Item, number] => [item, 0];
  return new ValueHints({
    functions: versions.flatMap(({ unit }) => unit?.name.split(".").slice(-1) ?? []),
    differing: changed.flatMap(({ units }) =>
      onOneSide(labelsIn(units.old?.tokens ?? []), labelsIn(units.new?.tokens ?? [])),
    ),
    onLines: saidBy(onLines),
    inFunctions: saidBy(inFunctions),
    literals: {
      strings: constants.filter((word) => typeof word === "string").map(at),
      numbers: constants.filter((word) => typeof word === "number").map(at),
      options: versions.flatMap(({ unit }) => unit?.options ?? []).map(at),
      ...{ patterns: [], names: [] },
    },
  });
}

function saidBy(tokens: readonly Token[]): { labels: string[]; lengths: number[] } {
  const measuring = new Set(tokens.flatMap(({ word, line }) => (word === "len" ? line : [])));
  return {
    labels: labelsIn(tokens),
    lengths: tokens.flatMap(({ word, line }) => (typeof word === "number" && measuring.has(line) ? word : [])),
  };
}

function labelsIn(tokens: readonly Token[]): string[] {
  return tokens.flatMap(({ word, text }) => {
    if (typeof word !== "string") return text.endsWith(" None") ? "None" : [];
    return [word, ...KNOWN_AS.flatMap(([names, known]) => (names.test(word) ? known : []))];
  });
}
