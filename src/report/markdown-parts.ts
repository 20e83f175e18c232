// What keeps a Markdown report within the size of a comment.

import { countOf } from "../text/phrases.js";
import { fenced } from "./markdown-text.js";

export const SIGNS = { green: "🟢", red: "🔴", indeterminate: "🟡", neutral: "🔵" };

/** A fenced block of as many lines as fit. */
export function block(text: string, room: number, language?: string): string {
  const lines = text.split("\n");
  const { length } = fitting(lines, room, (line) => fenced(line));
  const rest = length < lines.length ? [`… and ${countOf(lines.length - length, "more line")}`] : [];
  return fenced([...lines.slice(0, length), ...rest].join("\n"), language);
}

export function fitting<Item>(items: readonly Item[], room: number, render: (item: Item) => string): string[] {
  const shown: string[] = [];
  let used = 0;
  for (const item of items) {
    const text = render(item);
    used += text.length + 2;
    if (used > room) break;
    shown.push(text);
  }
  return shown;
}

export function leftOut(count: number, noun: string, aside = ""): string[] {
  if (count === 0) return [];
  return [`_Left out to fit a comment: ${countOf(count, `more ${noun}`)}${aside}. An HTML report holds more._`];
}
