import type { Node } from "@babel/types";
import { isFunction, type Visit } from "../../../../coverage/outline/syntax.js";
import type { Literals } from "../../../../search/vocabulary.js";

const LONGEST_STRING = 40;
export const OPTIONS = /opt|conf|setting|param|flag|default|prop|argv/i;

export function literalsOf(visits: readonly Visit[]): Literals {
  const found: Literals = { strings: [], numbers: [], patterns: [], names: [], options: [] };
  for (const visit of visits) {
    const { node, parent } = visit;
    const at = node.start ?? 0;
    const text =
      node.type === "StringLiteral" ? node.value : node.type === "TemplateElement" ? node.value.cooked : undefined;
    if (node.type === "RegExpLiteral") found.patterns.push([node.pattern, at]);
    else if (node.type === "NumericLiteral") found.numbers.push([node.value, at]);
    else if (text && !isModuleName(parent) && !isMessage(visit)) {
      if (text.length <= LONGEST_STRING) found.strings.push([text, at]);
      if (parent.type === "MemberExpression" && OPTIONS.test(labelOf(parent.object))) found.options.push([text, at]);
      if (/\\[\w[]|\[\^|\(\?/.test(text)) found.patterns.push([text, at]);
    } else if (node.type === "Identifier") {
      const isOption = isPropertyOfOptions(visit);
      if (isOption !== undefined) found[isOption ? "options" : "names"].push([node.name, at]);
    }
  }
  return found;
}

function isModuleName(parent: Node): boolean {
  return /^(Import|Export)/.test(parent.type) || calleeOf(parent) === "require";
}

function isMessage({ parent, above }: Visit): boolean {
  return [parent, above?.parent, above?.above?.parent].some((node) => node && /Error$/.test(calleeOf(node)));
}

function calleeOf(node: Node): string {
  return "callee" in node ? labelOf(node.callee) : "";
}

/** Undefined if the identifier names no property that is read or listed. */
function isPropertyOfOptions({ node, parent, above }: Visit): boolean | undefined {
  if ("computed" in parent && parent.computed) return undefined;
  if ("property" in parent && parent.property === node) {
    const isCalled = above && "callee" in above.parent && above.parent.callee === parent;
    return OPTIONS.test("object" in parent ? labelOf(parent.object) : "") || (isCalled ? undefined : false);
  }
  if (parent.type !== "ObjectProperty" || parent.key !== node) return undefined;
  const holder = above?.above?.parent;
  if (!holder) return false;
  if (above.parent.type === "ObjectPattern" && (isFunction(holder) || holder.type === "AssignmentPattern")) return true;
  return (
    holder.type === "VariableDeclarator" && [holder.id, holder.init].some((side) => side && OPTIONS.test(labelOf(side)))
  );
}

function labelOf(node: Node): string {
  if (node.type === "MemberExpression") return labelOf(node.property);
  if (node.type === "LogicalExpression") return labelOf(node.left);
  return node.type === "Identifier" ? node.name : "";
}
