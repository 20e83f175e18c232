// Which tokens of a file one side has and the other lacks. Renaming a variable, or reordering functions, changes none.

import type { Both } from "../../../compare/side.js";
import { isFunction } from "../../../coverage/outline/syntax.js";
import { alignTexts } from "../../../diff/sequences.js";
import { digestOf } from "../../../util/hash.js";
import type { Variable } from "../source/scopes.js";
import type { Token } from "../source/source-file.js";

/** A token, or a function or table that stands as one because it is on both sides as it is. */
export interface Item {
  token: Token;
  text: string;
  isWhole: boolean;
}

export interface ChangedItem extends Item {
  /** On the new side. For an old one, that is where it is missing. */
  line: number;
}

const LEAST_PARTS = 4;

function textOf({ text, variable }: Token): string {
  return variable ? `${text} ${variable.name}` : text;
}

/** For each function and table, a digest of all that it says. */
export function digestsOf(tokens: readonly Token[]): Map<Token, string> {
  const digests = new Map<Token, string>();
  for (const [at, token] of tokens.entries()) {
    const node = token.visit?.node;
    if (!node || token.parts < LEAST_PARTS || !(isFunction(node) || /^(Object|Array)Expression$/.test(node.type)))
      continue;
    digests.set(token, digestOf(tokens.slice(at, at + 1 + token.parts).map(textOf)));
  }
  return digests;
}

/** `wholes` has the digests of the functions and tables that both sides have, in any file. */
export function itemsOf(tokens: readonly Token[], wholes: ReadonlyMap<Token, string>): Item[] {
  const items: Item[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] as Token;
    const digest = wholes.get(token);
    items.push({ token, text: digest ?? textOf(token), isWhole: digest !== undefined });
    if (digest) at += token.parts;
  }
  return items;
}

export function changedItems(
  items: Both<readonly Item[]>,
  usesOf: Both<(variable: Variable) => readonly Token[]>,
): Both<ChangedItem[]> {
  const [old, now] = [withoutHoisted(items.old, items.new), withoutHoisted(items.new, items.old)];
  const textsOf = (some: readonly Item[]): string[] => some.map(({ text }) => text);
  const edits = alignTexts(textsOf(old), textsOf(now)).map(({ oldStart, oldEnd, newStart, newEnd }) => {
    const isMidLine = newStart === newEnd && old[oldStart - 1]?.token.line === old[oldStart]?.token.line;
    const line = (now[newStart - Number(isMidLine)] ?? now.at(-1))?.token.line ?? 1;
    return { old: old.slice(oldStart, oldEnd), new: now.slice(newStart, newEnd), line };
  });
  const renamed = renamedAmong(edits, usesOf);
  const isChanged = ({ token }: Item): boolean => !renamed.has(token);
  return {
    old: edits.flatMap(({ old: gone, line }) => gone.filter(isChanged).map((item) => ({ ...item, line }))),
    new: edits.flatMap(({ new: added }) => added.filter(isChanged).map((item) => ({ ...item, line: item.token.line }))),
  };
}

/** Where a declared function or a method stands does not matter, if it stays in its file and its class. */
function withoutHoisted(items: readonly Item[], others: readonly Item[]): Item[] {
  const keyOf = ({ token: { visit, unit }, text, isWhole }: Item): string | undefined => {
    const isDeclared = visit?.node.type === "FunctionDeclaration" && !visit.owner;
    return isWhole && (isDeclared || unit?.node === visit?.node)
      ? `${Object(visit?.above?.parent).id?.name} ${unit?.exports} ${text}`
      : undefined;
  };
  const kept = new Set(others.flatMap((item) => keyOf(item) ?? []));
  const units = new Set(items.flatMap((item) => (kept.has(keyOf(item) ?? "") ? (item.token.unit ?? []) : [])));
  return items.filter(({ token }) => !(token.unit && units.has(token.unit)));
}

/** A variable is renamed if each of its uses has become a use of one other, which has no more. */
function renamedAmong(
  edits: readonly Both<readonly Item[]>[],
  usesOf: Both<(variable: Variable) => readonly Token[]>,
): Set<Token> {
  const successors = new Map<Token, Token>();
  for (const { old, new: now } of edits) {
    const isAlike = old.length === now.length && old.every(({ token }, at) => token.text === now[at]?.token.text);
    for (const [at, { token }] of isAlike ? old.entries() : []) successors.set(token, (now[at] as Item).token);
  }
  const renamed = new Set<Token>();
  for (const [{ variable: before }, { variable: after, unit }] of successors) {
    if (!before || !after || (after.isTopLevel && unit?.exports.includes(after.name))) continue;
    const [olds, news] = [usesOf.old(before), usesOf.new(after)];
    const isExported = olds.some((use) => use.unit?.exports.includes(before.name));
    const isTotal = olds.length === news.length && olds.every((use) => successors.get(use)?.variable === after);
    if (isTotal && !isExported) for (const token of [...olds, ...news]) renamed.add(token);
  }
  return renamed;
}
