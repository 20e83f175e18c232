import type { ArgumentPlaceholder, Node, ObjectExpression, SpreadElement } from "@babel/types";
import { hashOf, hexOf } from "../../../util/hash.js";
import { type Code, type Entries, type Expression, numberExpression } from "./expression.js";

const LAYOUT = /^(start|end|loc|range|extra|shorthand|\w+Comments)$/;

/** `sourceOf` gives a node's text, for the parts that stay code. */
export function readExpression(node: Node, sourceOf: (node: Node) => string): Expression {
  const read = (part: Node): Expression => readExpression(part, sourceOf);
  const asCode = (): Code => {
    const code = sourceOf(node);
    return { code: node.type === "SequenceExpression" ? `(${code})` : code, digest: digestOf(node) };
  };
  switch (node.type) {
    case "StringLiteral":
    case "BooleanLiteral":
      return node.value;
    case "NumericLiteral":
      return numberExpression(node.value);
    case "NullLiteral":
      return null;
    case "BigIntLiteral":
      return { code: `${BigInt(node.value)}n` };
    case "RegExpLiteral":
      return { code: `/${node.pattern}/${[...node.flags].sort().join("")}` };
    case "TemplateLiteral":
      return node.expressions.length === 0 ? (node.quasis[0]?.value.cooked ?? "") : asCode();
    case "Identifier":
      return { name: node.name };
    case "UnaryExpression": {
      const operand = node.operator === "-" ? numberIn(node.argument) : undefined;
      return operand === undefined ? asCode() : numberExpression(-operand);
    }
    case "ArrayExpression":
      return node.elements.every(isPlainItem) ? node.elements.map(read) : asCode();
    case "ObjectExpression":
      return entriesOf(node, read) ?? asCode();
    case "MemberExpression": {
      const get = keyOf(node.property, node.computed);
      return get === undefined ? asCode() : { get, of: read(node.object) };
    }
    case "CallExpression":
    case "NewExpression":
      if (node.callee.type === "Import" || !node.arguments.every(isPlainItem)) return asCode();
      return {
        call: read(node.callee),
        args: node.arguments.map(read),
        ...(node.type === "NewExpression" && { isNew: true }),
      };
    case "AwaitExpression":
      return { await: read(node.argument) };
    case "TSAsExpression":
    case "TSSatisfiesExpression":
    case "TSNonNullExpression":
    case "TSTypeAssertion":
      return read(node.expression);
    default:
      return asCode();
  }
}

/** A hash of what a node says, whatever its layout, quotes and comments. Stored hashes depend on it. */
export function digestOf(node: Node): string {
  const essence = (key: string, value: unknown): unknown => {
    if (LAYOUT.test(key) || value === null || value === false) return undefined;
    if (typeof value === "bigint") return String(value);
    if (Array.isArray(value)) return value.filter((item) => item?.type !== "EmptyStatement");
    if (typeof value !== "object") return value;
    const part = value as Node;
    const name =
      part.type === "ObjectProperty" || part.type === "ObjectMethod" ? keyOf(part.key, part.computed) : undefined;
    return Object.fromEntries(
      Object.entries(name === undefined ? part : { ...part, key: name }).sort(([a], [b]) => (a < b ? -1 : 1)),
    );
  };
  return hexOf(hashOf(JSON.stringify(node, essence)));
}

function numberIn(node: Node): number | undefined {
  if (node.type === "Identifier" && node.name === "Infinity") return Infinity;
  return node.type === "NumericLiteral" ? node.value : undefined;
}

function isPlainItem<Item extends Node>(item: Item | null): item is Exclude<Item, SpreadElement | ArgumentPlaceholder> {
  return item !== null && item.type !== "SpreadElement";
}

function entriesOf({ properties }: ObjectExpression, read: (node: Node) => Expression): Entries | undefined {
  const entries: Entries["entries"] = [];
  for (const property of properties) {
    if (property.type !== "ObjectProperty") return undefined;
    const key = keyOf(property.key, property.computed);
    if (key === undefined || (key === "__proto__" && !property.computed)) return undefined;
    entries.push([key, read(property.value)]);
  }
  return { entries };
}

function keyOf(key: Node, isComputed: boolean): string | undefined {
  if (key.type === "StringLiteral" || key.type === "NumericLiteral") return String(key.value);
  return key.type === "Identifier" && !isComputed ? key.name : undefined;
}
