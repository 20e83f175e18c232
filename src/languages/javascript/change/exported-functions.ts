// The functions that a changed file exports. Each reports its arguments, so that it can be called directly.

import type { Function as FunctionNode, Node } from "@babel/types";
import { isFunction, type Visit } from "../../../coverage/outline/syntax.js";
import { apiIn } from "../source/counters.js";
import { EVERYTHING } from "../source/outline.js";
import type { SourceFile, Token } from "../source/source-file.js";
import { keyNameOf } from "../source/tokens.js";
import type { SideSources } from "./side-sources.js";

export interface ExportedFunction {
  /** That of the export. */
  name: string;
  token: Token;
  node: FunctionNode;
}

/** A component or a hook needs its framework, and a constructor needs `new`. */
const NEEDS_CALLER = /^(use)?[A-Z]/;

export function exportedFunctions(file: SourceFile): ExportedFunction[] {
  return file.tokens.flatMap((token) => {
    const { visit, unit } = token;
    if (!visit || !unit || !isFunction(visit.node) || !isWholeValue(visit, unit.node)) return [];
    const passedOn = unit.locals
      .flatMap((local) => file.usesOf(file.topLevel.get(local)))
      .flatMap((use) => (use.visit && use.unit && isWholeValue(use.visit, use.unit.node) ? use.unit.exports : []));
    const [name = EVERYTHING] = [...unit.exports, ...passedOn];
    return name === EVERYTHING || NEEDS_CALLER.test(token.within) ? [] : { name, token, node: visit.node };
  });
}

/** All of them do, whichever have changed, so that the old side's runs can be kept. */
export function reportArguments(sources: SideSources, file: SourceFile): void {
  const api = apiIn(file.isTypeScript);
  for (const { name, token, node } of exportedFunctions(file)) {
    const given = argumentsOf(node);
    const report = `${api}&&${api}.entered(${JSON.stringify(file.path)},${JSON.stringify(name)},${given})`;
    if (given && token.counter !== undefined) sources.report(file, token.counter, report);
  }
}

/** Not a part of the value, as the function in `export const all = list.map(() => …)` is. */
function isWholeValue({ node, parent, above }: Visit, unit: Node): boolean {
  const isAssigned = parent.type === "AssignmentExpression" && parent.right === node && above?.parent === unit;
  return node === unit || parent === unit || isAssigned;
}

function argumentsOf({ type, params }: FunctionNode): string | undefined {
  return type === "ArrowFunctionExpression" ? sourceOfAll(params, "[", "]") : "arguments";
}

/** Source that puts together again what a pattern has taken apart. Undefined where that takes more than its names. */
function sourceOf(pattern: Node | null): string | undefined {
  if (pattern?.type === "Identifier") return pattern.name;
  if (pattern?.type === "AssignmentPattern") return sourceOf(pattern.left);
  if (pattern?.type === "RestElement") return sourceOfAll([pattern.argument], "...", "");
  if (pattern?.type === "ArrayPattern") return sourceOfAll(pattern.elements, "[", "]");
  if (pattern?.type === "ObjectPattern") return sourceOfAll(pattern.properties, "{", "}");
  const key = pattern?.type === "ObjectProperty" ? keyNameOf(pattern) : undefined;
  return key === undefined ? undefined : sourceOfAll([Object(pattern).value], `${JSON.stringify(key)}:`, "");
}

function sourceOfAll(patterns: readonly (Node | null)[], before: string, after: string): string | undefined {
  const parts = patterns.map(sourceOf);
  return parts.includes(undefined) ? undefined : before + parts.join() + after;
}
