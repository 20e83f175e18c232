// The layout that HTML and JSX share: one child on each line, and one attribute on each where there are several.

import { foldedLiteral, literal } from "../literals.js";
import { MAX_BYTES, MAX_LEVELS, tooDeep, tooLarge } from "../refusal.js";

/** A bare string is finished text. */
export type Markup = Tag | string;

export interface Tag {
  name: string;
  attributes: string[];
  /** Called as the tag is written, so that the limits hold before a whole tree is read. */
  children(): Markup[];
}

/** HTML closes a tag with no children by name, and JSX with a slash. */
export function markupText(root: Markup, syntax: "html" | "jsx"): string {
  const lines: string[] = [];
  let size = 0;
  const write = (text: string, level: number): void => {
    const indent = "  ".repeat(level);
    const line = indent + text.replaceAll("\n", `\n${indent}`);
    size += line.length + 1;
    if (size > MAX_BYTES) throw tooLarge();
    lines.push(line);
  };
  const visit = (markup: Markup, level: number): void => {
    if (level === MAX_LEVELS) throw tooDeep();
    const children = typeof markup === "string" ? [] : markup.children();
    if (typeof markup === "string") write(markup, level);
    else if (children.length === 0) write(childless(markup, syntax), level);
    else {
      write(`${opening(markup)}>`, level);
      for (const child of children) visit(child, level + 1);
      write(`</${markup.name}>`, level);
    }
  };
  visit(root, 0);
  return lines.join("\n");
}

function opening({ name, attributes }: Tag): string {
  const lines = attributes.flatMap((attribute) => attribute.split("\n"));
  return lines.length > 1 ? `<${name}\n  ${lines.join("\n  ")}\n` : `<${[name, ...lines].join(" ")}`;
}

function childless(tag: Tag, syntax: "html" | "jsx"): string {
  const start = opening(tag);
  if (syntax === "html") return `${start}></${tag.name}>`;
  return start.endsWith("\n") ? `${start}/>` : `${start} />`;
}

/** Text is always quoted, so its white space shows and it cannot pass for a tag. */
export function quoted(text: string): string {
  return foldedLiteral(text, "");
}

/** The name of a tag or an attribute, quoted if it could be taken for anything else. */
export function markupName(name: string): string {
  return /^[A-Za-z_:@][\w:.-]*$/.test(name) ? name : literal(name);
}
