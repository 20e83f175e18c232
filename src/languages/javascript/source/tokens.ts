// What a node says, apart from its children. Comments, types, quotes, braces and layout say nothing.

import type { Node } from "@babel/types";
import type { Visit } from "../../../coverage/outline/syntax.js";

/** The keys of a node that say where it is or how it is spelt, and those that only the type checker reads. */
const UNSAID =
  /^(start|end|loc|range|extra|shorthand|accessibility|readonly|override|abstract|definite|selfClosing|\w+Kind)$/;
const TYPE_WRAPPER = /^(TS(As|Satisfies|NonNull|Instantiation)Expression|TSTypeAssertion)$/;

/** A variable's name is left out, since a rename may be no change. */
export function saying(visit: Visit, isVariable: boolean): string | undefined {
  const { node, parent } = visit;
  if (isWrapper(visit) || node.type === "JSXEmptyExpression") return undefined;
  if (node.type === "JSXExpressionContainer" && node.expression.type === "JSXEmptyExpression") return undefined;
  const key = Object(parent).key === node ? keyNameOf(parent) : undefined;
  if (key !== undefined) return `key ${key}`;
  const facts = factsOf(node, isVariable);
  return node.type === "JSXText" || node.type === "TemplateElement" ? facts : `${facts} ${partOf(visit)}`;
}

/** The same, wherever the node stands. */
export function factsOf(node: Node, isVariable: boolean): string {
  if (node.type === "JSXText")
    return node.value.replace(/\s*\n\s*/g, " ").trim() && node.value.replace(/\s*\n\s*/g, " ");
  if (node.type === "TemplateElement") return `\`${node.value.raw}`;
  const isSaid = (name: string): boolean =>
    !UNSAID.test(name) &&
    !(name === "optional" && !node.type.startsWith("Optional")) &&
    !(name === "name" && isVariable);
  const facts = Object.entries(node).filter(
    ([name, value]) => typeof value !== "object" && value !== false && value !== undefined && isSaid(name),
  );
  return JSON.stringify(facts);
}

/** Whether its end has to be marked, or `f(a, g(b))` would read as `f(a, g(), b)` does. */
export function hasList(visit: Visit): boolean {
  return !isWrapper(visit) && Object.values(visit.node).some(Array.isArray);
}

export function isTypeWrapper(node: Node): boolean {
  return TYPE_WRAPPER.test(node.type);
}

/** The name of a property or a member, unless it is computed. */
export function keyNameOf(member: Node): string | undefined {
  const { key, computed } = Object(member);
  const name = computed ? undefined : key?.type === "PrivateName" ? `#${key.id.name}` : (key?.name ?? key?.value);
  return name === undefined ? undefined : String(name);
}

function isWrapper({ node, parent }: Visit): boolean {
  const isBody = /^(If|For\w*|While)Statement$/.test(parent.type);
  return isTypeWrapper(node) || (isBody && node.type === "BlockStatement" && node.body.length === 1);
}

/** Which part of its parent a node is. */
function partOf({ node, parent, above }: Visit): string {
  if (above && isWrapper(above)) return partOf(above);
  // A declaration is the same whether or not it is exported.
  return parent.type.startsWith("Export")
    ? ""
    : (Object.keys(parent).find((key) => Reflect.get(parent, key) === node) ?? "");
}
