// The calls that a project's README, other Markdown and doc comments show.

import { join, relative, resolve } from "node:path";
import { glob } from "tinyglobby";
import { shellWords } from "../../../../text/shell-words.js";
import { type Expression, isCall, isGet, printExpression, withParts } from "../../calls/expression.js";
import { privateUseIn } from "../../calls/public-calls.js";
import { isClosed, withClosedListeners } from "./closed-code.js";
import { asSteps } from "./docs/as-steps.js";
import { pageReader } from "./docs/page-reader.js";
import { codeInComments, codeInMarkdown, snippetsOf } from "./docs/snippets.js";
import type { ExampleSite, Examples } from "./example-source.js";
import { readSource } from "./read-source.js";

const MARKDOWN = /\.(md|mdx|markdown)$/i;
const MOST_FILES = 500;
const ARGUMENTS = "process.argv.slice(2)";

export async function examplesFromDocs({ root, subject, signal }: ExampleSite): Promise<Examples> {
  const imports = new Set(subject.scope.bindings.map(({ local }) => local));
  const entries = subject.functions.map(({ file }) => relative(root, resolve(root, file)));
  const paths = await documentsIn(root, entries);
  const seen = new Map<string, Expression>();
  const isPrivate = privateUseIn(subject, root);
  const sequences = new Map<string, Expression>();
  const notes: string[] = [];
  if (paths.length > MOST_FILES)
    notes.push(`Examples were read from the first ${MOST_FILES} of ${paths.length} files.`);

  for (const path of paths.slice(0, MOST_FILES)) {
    signal?.throwIfAborted();
    const text = readSource(join(root, path)).replaceAll("\r\n", "\n");
    const blocks = MARKDOWN.test(path) ? codeInMarkdown(text) : codeInComments(text);
    const commandLines = commandLinesIn(text);
    const calls = blocks.flatMap(snippetsOf).flatMap(pageReader(subject)).map(withoutHandlers).map(withClosedListeners);
    for (const steps of asSteps(calls.filter((call) => isClosed(call, imports) && !isPrivate(call))))
      sequences.set(printExpression(steps), steps);
    for (const call of calls) {
      const takesWords = commandLines.length > 0 && printExpression(call).includes(ARGUMENTS);
      const variants = takesWords ? commandLines.map((words) => withWords(call, words)) : [call];
      for (const variant of variants) seen.set(printExpression(variant), variant);
    }
  }
  const calls = [...seen.values()].filter((call) => isClosed(call, imports));
  return { calls: [...calls, ...sequences.values()], unwritable: seen.size - calls.length, notes };
}

/** Markdown, the entry points and then other source, each with the nearest first. */
async function documentsIn(root: string, entries: string[]): Promise<string[]> {
  const paths = await glob("**/*.{md,mdx,markdown,js,mjs,cjs,jsx,ts,mts,cts,tsx}", {
    cwd: root,
    ignore: ["**/node_modules", "**/{test,tests,__tests__,fixtures}", "**/*.{min,test,spec}.*"],
    caseSensitiveMatch: false,
    followSymbolicLinks: false,
  });
  const rank = (path: string): number =>
    (MARKDOWN.test(path) ? 0 : entries.includes(path) ? 100 : 200) + path.split("/").length;
  return [...new Set([...paths, ...entries])].sort().sort((a, b) => rank(a) - rank(b));
}

/** The words after the script, in each line such as `$ node x.js -a 1`. */
function commandLinesIn(text: string): string[][] {
  return [...text.matchAll(/^[ \t]*(?:[$>%] *)?node +[^\s-]\S* +(.+)/gm)].map(([, words = ""]) => shellWords(words));
}

function withWords(expression: Expression, words: string[]): Expression {
  return printExpression(expression) === ARGUMENTS ? words : withParts(expression, (part) => withWords(part, words));
}

/** Every result is awaited, so `.then(…)` adds nothing. */
function withoutHandlers(call: Expression): Expression {
  if (!isCall(call) || !isGet(call.call) || !isCall(call.call.of)) return call;
  return /^(then|catch|finally)$/.test(call.call.get) ? withoutHandlers(call.call.of) : call;
}
