// What a component has besides its scripts. In a Vue template, each element and each handler gets a counter.

import type { PutCounter } from "./counters.js";
import type { Script } from "./scripts.js";

export interface MarkupPiece {
  text: string;
  offset: number;
  isStyle: boolean;
  /** Pieces that share it run together. Without it, vise cannot tell whether the piece ran. */
  put: PutCounter | undefined;
}

const PIECE = /<!--.*?-->|<style\b.*?<\/style>|\{\{.*?\}\}|<\/?[\w.-]+(?:"[^"]*"|'[^']*'|[^>"'])*>|[^<{\s]+|\S/gs;
const ATTRIBUTE = /([^\s=<>"'/]+)(?:="([^"]*)"|='[^']*')?/dg;
/** These make no element of their own. */
const NO_ELEMENT = /^(template|slot|script|transition|teleport|keep-?alive|suspense)$/i;
const NEVER_CLOSED = /^(area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const FUNCTION = /^\s*([\w$.]+\s*$|(async\s+)?(function\b|(\([^)]*\)|[\w$]+)\s*=>))/;

export function markupOf(path: string, text: string, scripts: readonly Script[]): MarkupPiece[] {
  const rest = scripts.reduce(
    (left, { start, end }) => left.slice(0, start) + " ".repeat(end - start) + left.slice(end),
    text,
  );
  const pieces: MarkupPiece[] = [];
  const open: (PutCounter | undefined)[] = [];
  for (const { 0: found, index } of rest.matchAll(PIECE)) {
    const add = (said: string, offset: number, put: PutCounter | undefined): void =>
      void pieces.push({ text: said.replace(/\s+/g, " "), offset, put, isStyle: found.startsWith("<style") });
    const [, slash, tag] = /^<(\/?)([\w.-]+)/.exec(found) ?? [];
    if (found.startsWith("<!--") || tag === "script") continue;
    if (tag === undefined || tag === "style") add(found, index, open.at(-1));
    else if (slash) add("</>", index, open.pop());
    else {
      const afterName = index + 1 + tag.length;
      const own: PutCounter = (insertions, hit) => insertions.insert(afterName, ` @vue:before-mount="${hit}"`);
      const put = path.endsWith(".vue") && !NO_ELEMENT.test(tag) ? own : open.at(-1);
      add(`<${tag}`, index, put);
      for (const { 0: attribute, 1: name = "", 2: code, indices } of found.slice(1 + tag.length).matchAll(ATTRIBUTE)) {
        const [start = 0, end = 0] = indices?.[2] ?? [];
        const isHandler = put === own && /^(@|v-on:)/.test(name) && code;
        const counter = isHandler ? handlerCounter(code, afterName + start, afterName + end) : put;
        add(attribute, afterName + (indices?.[0]?.[0] ?? 0), counter);
      }
      if (!found.endsWith("/>") && !NEVER_CLOSED.test(tag)) open.push(put);
    }
  }
  return pieces;
}

function handlerCounter(code: string, start: number, end: number): PutCounter {
  if (!FUNCTION.test(code)) return (insertions, hit) => insertions.insert(start, `${hit},`);
  return (insertions, hit) => insertions.wrap({ start, end }, `(...__given) => (${hit}, (`, ")(...__given))");
}
