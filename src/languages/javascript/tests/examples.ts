// The calls that the tests made, as calls of the subject's functions.

import { basename, dirname, join, relative, resolve } from "node:path";
import type { Node } from "@babel/types";
import { sortedEntries } from "../../../text/order.js";
import { type Expression, isCode, isGet, isName, printExpression, withParts } from "../calls/expression.js";
import type { SubjectFunction } from "../calls/subject.js";
import type { ExampleSite, Examples } from "../inputs/examples/example-source.js";
import { EXAMPLES_SUFFIX, GLOBAL } from "../protocol.js";
import { closedCode } from "./callbacks.js";
import { loggedLines } from "./seen-values.js";
import type { TestText } from "./test-text.js";

const MOST_CALLS = 5000;
const BUILD_FOLDER = /(^|\/)((dist|build|lib|out|esm?|cjs|umd|commonjs|src|source)\/)+/;
const MARK = new RegExp(String.raw`${GLOBAL}\.called\(["'](\w+:\d+)`);
/** An export's name in a log is the path of its file, or the name of its package. */
const IS_GLOBAL = /^(undefined|NaN|Infinity|[A-Z]\w*|(parse|is|encode|decode|escape|unescape)\w*)$/;

class NotExported extends Error {}

/** `runs` are the folders of test runs of this text. The order does not depend on that of the tests. */
export function examplesIn(
  runs: readonly string[],
  text: TestText,
  site: Pick<ExampleSite, "root" | "top" | "subject">,
): Examples {
  const calleeAt = exportFinder(text, site);
  const rewritten = (part: Expression): Expression => {
    if (isCode(part)) return callbackOf(part.code, text);
    const { module, path } = exportOf(part) ?? {};
    if (module === undefined || path === undefined) return withParts(part, rewritten);
    const callee = calleeAt(module, path);
    if (callee !== undefined) return callee;
    if (path.length === 0) throw new NotExported();
    return withParts(part, rewritten);
  };

  const calls = new Map<string, Expression>();
  let unwritable = 0;
  for (const line of runs.flatMap((run) => loggedLines(run, EXAMPLES_SUFFIX))) {
    try {
      const call: Expression = JSON.parse(line);
      if (call === null) unwritable++;
      else calls.set(printExpression(rewritten(call)), rewritten(call));
    } catch (error) {
      if (!(error instanceof NotExported)) unwritable++;
    }
  }
  const all = sortedEntries(calls).map(([, call]) => call);
  // The calls are sorted, so each function keeps its share.
  const share = Math.min(1, MOST_CALLS / all.length);
  const kept = all.filter((_, at) => Math.floor((at + 1) * share) > Math.floor(at * share));
  const notes =
    share < 1
      ? [`the tests made too many calls, and ${kept.length} were kept; to choose, give a narrower command after --`]
      : [];
  return { calls: kept, unwritable, notes };
}

/** Takes `module.a.b` apart. */
function exportOf(part: Expression): { module: string; path: string[] } | undefined {
  if (isName(part)) return IS_GLOBAL.test(part.name) ? undefined : { module: part.name, path: [] };
  const owner = isGet(part) && exportOf(part.of);
  return owner ? { ...owner, path: [...owner.path, part.get] } : undefined;
}

/** A test may import a function from the entry point, from that one's source, or from the module that defines it. */
function exportFinder(
  { files: { graph } }: TestText,
  { root, top, subject }: Pick<ExampleSite, "root" | "top" | "subject">,
): (module: string, path: readonly string[]) => Expression | undefined {
  const entryOf = ({ file }: SubjectFunction): string => relative(top, resolve(root, file));
  const behind = new Map(
    [...new Set(subject.functions.map(entryOf))].map((entry) => {
      const forms = [...graph.files].filter((path) => stemOf(path) === stemOf(entry));
      // Nothing tells what a bundle was made of, unless it is named after its source.
      return [
        entry,
        graph.files.has(entry) && forms.length === 1 && graph.linksOf(entry).imports.length > 0
          ? graph.reachedFrom(forms)
          : undefined,
      ];
    }),
  );
  const plain = (path: readonly string[]): string => (path[0] === "default" ? path.slice(1) : path).join(".");
  return (module, path) => {
    const isEntry = (each: SubjectFunction): boolean =>
      each.from === module ||
      [module, join(module, "index")].some((name) => stemOf(name) === stemOf(entryOf(each))) ||
      join(top, module) === root;
    const direct = subject.functions.find((each) => isEntry(each) && plain(each.path) === plain(path));
    if (direct || subject.functions.some(isEntry)) return direct?.callee;
    const stem = basename(module).replace(/\.\w+$/, "");
    const names = [
      plain(path),
      [stem === "index" ? basename(dirname(module)) : stem, plain(path)].filter(Boolean).join("."),
    ];
    const isBehind = (each: SubjectFunction): boolean =>
      behind.get(entryOf(each))?.has(module) ?? BUILD_FOLDER.test(entryOf(each));
    return subject.functions.find(
      (each) => isBehind(each) && [plain(each.path), each.name].some((name) => name && names.includes(name)),
    )?.callee;
  };
}

/** `dist/esm/index.min.js`, `dist/index.cjs` and `src/index.ts` are taken for forms of one module. */
function stemOf(path: string): string {
  return path.replace(BUILD_FOLDER, "$1").replace(/(\.(min|esm?|umd|cjs|module|modern))*\.[cm]?[jt]sx?$/, "");
}

/** A function of the test's own is written as the test has it, without its types. */
function callbackOf(code: string, text: TestText): Expression {
  const written = text.functionAt(MARK.exec(code)?.[1] ?? "");
  const closed = closedCode(written ? withoutTypes(written.node, written.text) : code);
  if (closed === undefined) throw new RangeError("it closes over a variable");
  return closed;
}

function withoutTypes(root: Node, text: string): string {
  const cuts: [start: number, end: number][] = [];
  JSON.stringify(root, (key, node: Node) => {
    const isType = /^(typeAnnotation|returnType|typeParameters|typeArguments)$/.test(key) && node;
    if (isType && !cuts.some(([, end]) => end === node.end))
      cuts.push([(node.start ?? 0) - Number(text[(node.start ?? 0) - 1] === "?"), node.end ?? 0]);
    if (/^TS(As|Satisfies|NonNull)Expression$/.test(node?.type))
      cuts.push([Object(node).expression.end, node.end ?? 0]);
    return isType || key === "loc" || key === "extra" ? undefined : node;
  });
  const kept = cuts
    .sort(([a], [b]) => b - a)
    .reduce((rest, [start, end]) => rest.slice(0, start) + rest.slice(end), text.slice(0, root.end ?? 0));
  return kept.slice(root.start ?? 0);
}
