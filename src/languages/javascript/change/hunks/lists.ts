// What the syntax says of a list of nodes, and of its items.

import type { Node } from "@babel/types";
import { keyNameOf } from "../../source/tokens.js";

/** Where an item can be put before all others. Undefined where the list has no brackets to hold one. */
export function listStart(parent: Node, key: string, text: string): number | undefined {
  const [first]: Node[] = Reflect.get(parent, key) ?? [];
  const { id, key: name, name: tag, directives, start, end } = Object(parent);
  if (
    key === "params" &&
    parent.type === "ArrowFunctionExpression" &&
    !/^(async\s*)?[(<]/.test(text.slice(start, start + 20))
  )
    return undefined;
  if (first) return Number(first.extra?.parenStart ?? first.start);
  if (key === "params") return text.indexOf("(", (id ?? name)?.end ?? start) + 1;
  if (key === "arguments") return text[end - 1] === ")" ? end - 1 : undefined;
  if (key === "attributes") return tag?.end;
  if (parent.type === "Program") return directives.at(-1)?.end ?? 0;
  return /^[[{]/.test(text[start] ?? "") && !parent.type.startsWith("JSX")
    ? (directives?.at(-1)?.end ?? start + 1)
    : undefined;
}

/** What a declaration or a property is of. */
export function subjectOf(node: Node): string | undefined {
  const { declaration, declarations } = Object(node);
  return declaration ? subjectOf(declaration) : (declarations?.[0].id.name ?? keyNameOf(node));
}

export function hoistedNameOf(node: Node): string | undefined {
  if (node.type === "ExportNamedDeclaration" && node.declaration) return hoistedNameOf(node.declaration);
  if (node.type === "FunctionDeclaration") return node.id?.name;
  if (node.type === "ImportDeclaration") return node.specifiers.length > 0 ? `import ${node.source.value}` : undefined;
  const isMethod = node.type === "ClassMethod" || node.type === "ClassPrivateMethod";
  return isMethod && keyNameOf(node) !== undefined ? `${node.static} ${node.kind} ${keyNameOf(node)}` : undefined;
}
