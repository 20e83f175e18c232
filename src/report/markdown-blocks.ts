// The pieces of a Markdown report. They keep users' text as text, and the whole within the size of a comment.

import { inert } from "../text/inert.js";
import { clip, countOf } from "../text/phrases.js";

const WIDEST = 1000;

export const SIGNS = { green: "🟢", red: "🔴", indeterminate: "🟡", neutral: "🔵" };

/** A fenced block of as many lines as fit. */
export function block(text: string, room: number, language?: string): string {
  const lines = text.split("\n");
  const { length } = fitting(lines, room, (line) => fenced(line, language));
  const rest =
    length < lines.length
      ? [`… and ${countOf(lines.length - length, "more line")}${language === "diff" ? " of this diff" : ""}`]
      : [];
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

/** Somebody else's text within a line or a table cell. Nothing in a code span is a link, a mention or HTML. */
export function code(text: string): string {
  const spelled = clip(inert(text), WIDEST).replaceAll("`", "\\x60").replaceAll("|", "\\x7c");
  return `\`${spelled || " "}\``;
}

/** Somebody else's lines, in a fence that none of them can close. */
export function fenced(text: string, language = "text"): string {
  // A diff has cut its own lines, and knows where their changes are.
  const widest = language === "diff" ? Infinity : WIDEST;
  // GitHub's parser counts a fence only up to 255, so outgrowing the longest run would not be enough.
  const lines = text.split("\n").map((line) => clip(inert(line), widest).replace(/(?<=^ *)`(?=``)/, "\\x60"));
  return [`\`\`\`${language}`, ...lines, "```"].join("\n");
}
