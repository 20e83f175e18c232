// Code as a text that formatting, types and the names of variables do not change. Stored hashes depend on it.

import type { Node } from "@babel/types";

/** A variable's number, "omitted" for what never runs, and undefined for any other node. */
export type Spelling = (node: Node) => "omitted" | number | undefined;

/** The fields, besides nodes, that say what code does. A newer parser may add others. */
const TELLING = new Set(
  "type name value operator prefix computed async generator delegate await static kind pattern flags".split(" "),
);
const TYPE_WRAPPER = /^(TS(As|Satisfies|NonNull|Instantiation)Expression|TSTypeAssertion)$/;

export function withoutTypes(node: Node): Node {
  return TYPE_WRAPPER.test(node.type) ? withoutTypes(Object(node).expression) : node;
}

export function canonicalText(written: Node, spelling: Spelling): string {
  const spelt = spelling(written);
  if (spelt !== undefined) return spelt === "omitted" ? "" : `#${spelt}`;
  const node = withoutOmitted(written, spelling);
  const simpler = simplerThan(node);
  if (simpler !== node) return typeof simpler === "string" ? JSON.stringify(simpler) : canonicalText(simpler, spelling);

  const fields = Object.keys(node)
    .sort()
    .map((key) => [key, fieldText(node, key, spelling)])
    .filter(([, text]) => text !== "");
  return `(${fields.map(([key, text]) => `${key}:${text}`).join(" ")})`;
}

/** What formatters and linters write in several ways. A string stands for that text. */
function simplerThan(node: Node): Node | string {
  switch (node.type) {
    case "StringLiteral":
      return node.value;
    case "TemplateElement":
      // String.raw reads this one.
      return node.value.raw;
    case "TemplateLiteral":
      return node.quasis.length === 1 && !node.quasis[0]?.value.raw.includes("\\") ? (node.quasis[0] ?? node) : node;
    case "JSXText":
      return jsxText(node.value);
    case "BlockStatement":
      return node.body.length === 1 ? (node.body[0] ?? node) : node;
    default:
      return withoutTypes(node);
  }
}

function fieldText(node: Node, key: string, spelling: Spelling): string {
  const textOf = (part: Node | null): string => (part ? canonicalText(part, spelling) : "hole");
  const field: unknown = Reflect.get(node, key);
  if (Array.isArray(field)) {
    const parts = field.filter((part) => part?.type !== "JSXText" || jsxText(part.value) !== "");
    return parts.map(textOf).filter(Boolean).join();
  }
  if (typeof field === "object") {
    if (!field || !("type" in field)) return "";
    const part = field as Node;
    const isPlainKey = key === "key" && !Object(node).computed && part.type === "Identifier";
    if (isPlainKey) return JSON.stringify(part.name);
    return textOf(node.type === "ArrowFunctionExpression" && key === "body" ? returnedBy(part, spelling) : part);
  }
  const isLetOrConst = node.type === "VariableDeclaration" && (field === "let" || field === "const");
  // Of a chain with `?.`, it says which link may be missing. Elsewhere it belongs to a type.
  const isTelling = TELLING.has(key) || (key === "optional" && node.type.startsWith("Optional"));
  return isTelling && field !== undefined && field !== false && !isLetOrConst ? JSON.stringify(String(field)) : "";
}

function withoutOmitted(node: Node, spelling: Spelling): Node {
  if (node.type !== "BlockStatement") return node;
  return { ...node, body: node.body.filter((statement) => spelling(statement) !== "omitted") };
}

function returnedBy(body: Node, spelling: Spelling): Node {
  const block = withoutOmitted(body, spelling);
  const [only, ...others] = block.type === "BlockStatement" ? block.body : [];
  return (only?.type === "ReturnStatement" && others.length === 0 && only.argument) || body;
}

function jsxText(text: string): string {
  return text.replace(/^\s*\n\s*|\s*\n\s*$/g, "").replace(/\s*\n\s*/g, " ");
}
