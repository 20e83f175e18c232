// Finding the code in Markdown and in doc comments, and reading as much of it as parses.

import type { Program } from "@babel/types";
import { programIfValid } from "../../../../../coverage/outline/syntax.js";

export interface Snippet {
  text: string;
  program: Program;
}

const FENCED = /^[ \t]*(`{3,}|~{3,})[ \t]*([\w-]*)[^\n`]*\n([\s\S]*?)^[ \t]*\1/;
const INDENTED = /((?:^(?: {4}|\t).*\n\n*)+)/;
const INLINE = /`([^`\n]+)`/;
const CODE = new RegExp([FENCED, INDENTED, INLINE].map(({ source }) => source).join("|"), "gm");
const SCRIPT = /^([cm]?[jt]sx?|javascript|typescript|node|es6|console|text|)$/i;
const LONGEST_STATEMENT = 40;

/** In the order of the page. */
export function codeInMarkdown(markdown: string): string[] {
  return [...`${markdown}\n`.matchAll(CODE)].flatMap(([, , language = "", fenced, indented, inline]) => {
    if (indented !== undefined && /^\s*(```|~~~)/m.test(indented)) return indented.replace(/^\s*(```|~~~).*/gm, "");
    return SCRIPT.test(language) ? (fenced ?? indented ?? inline ?? "") : [];
  });
}

export function codeInComments(source: string): string[] {
  return [...source.matchAll(/^[ \t]*\/\*\*([\s\S]*?)\*\//gm)].flatMap(([, comment = ""]) =>
    comment
      .replace(/^[ \t]*\* ?/gm, "")
      .split(/(?=^ ?@\w)/m)
      .flatMap((section) => {
        const isBareExample = /^ ?@example/.test(section) && !section.includes("```");
        return isBareExample ? section.replace(/@example( *<caption>.*)?/, "") : codeInMarkdown(section);
      }),
  );
}

/** The whole block, or else each run of lines that parses, without a REPL's prompts and the results that follow arrows. */
export function snippetsOf(block: string): Snippet[] {
  const whole = snippetOf(block);
  if (whole) return [whole];
  const lines = block.split("\n").map((line) =>
    line
      .replace(/^\s*(>+|\.\.\.) /, "")
      .replace(/(?<=\);?)\s+(→|⇒|->|#).*|(?<=\w\(.*\);?)\s+=>\s*[^\s{].*/, "")
      .replace(/(?<=[{,]|^)\s*(\.\.\.|…)\s*(?=[})]|$)/g, ""),
  );
  const snippets: Snippet[] = [];
  for (let start = 0; start < lines.length; start++) {
    if (!/^\s*(import|const|let|var)\b|\(/.test(lines[start] ?? "")) continue;
    for (let end = start + 1; end <= Math.min(lines.length, start + LONGEST_STATEMENT); end++) {
      const snippet = /^\s*\.\w/.test(lines[end] ?? "") ? undefined : snippetOf(lines.slice(start, end).join("\n"));
      if (!snippet) continue;
      snippets.push(snippet);
      start = end - 1;
      break;
    }
  }
  return snippets;
}

export function snippetOf(text: string, path = "snippet.tsx"): Snippet | undefined {
  const program = programIfValid(path, text);
  return program && { text, program };
}
