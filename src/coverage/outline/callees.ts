import { posix } from "node:path";
import type { Node } from "@babel/types";
import type { Visit } from "./syntax.js";

/** What a call says of the function that it reaches, where its own file does not show that function. */
export interface Callee {
  name: string;
  /** For a default import, which may go by any name: its module, as `moduleNameOf` gives it. */
  module?: string | undefined;
}

/** The same for a module's path and for the ways to import it. */
export function moduleNameOf(path: string): string {
  return posix.parse(path.replace(/\/index(\.\w+)?$/, "")).name;
}

/** Reads the callees of one file, which may be a source or what a compiler has made of one. */
export function calleeReader(visits: readonly Visit[]): (callee: Node) => Callee | undefined {
  const imported = new Map<string, Callee>();
  const bind = (local: Node, name: string | undefined, path?: string): void => {
    if (local.type === "Identifier")
      imported.set(local.name, { name: name ?? local.name, module: path && moduleNameOf(path) });
  };
  for (const { node, parent } of visits) {
    if (node.type === "ImportSpecifier") bind(node.local, labelOf(node.imported));
    else if (node.type === "ObjectProperty" && parent.type === "ObjectPattern") bind(node.value, labelOf(node.key));
    else if (node.type === "ImportDefaultSpecifier" && parent.type === "ImportDeclaration")
      bind(node.local, undefined, parent.source.value);
    else if (node.type === "VariableDeclarator" && pathLoadedBy(node.init))
      bind(node.id, undefined, pathLoadedBy(node.init));
  }

  return function read(callee): Callee | undefined {
    if (callee.type === "Identifier") return imported.get(callee.name) ?? { name: callee.name };
    if (callee.type === "TSNonNullExpression") return read(callee.expression);
    // Compilers write the call of an import as `(0, module.name)()`.
    if (callee.type === "SequenceExpression") return callee.expressions.slice(-1).map(read)[0];
    if (callee.type !== "MemberExpression" && callee.type !== "OptionalMemberExpression") return undefined;
    const name = callee.computed ? undefined : labelOf(callee.property);
    if (name === "default" || name === "call" || name === "apply") return read(callee.object);
    return name === undefined ? undefined : { name };
  };
}

/** The path in `require("./a")`, or in what a compiler writes for an import. */
function pathLoadedBy(node: Node | null | undefined): string | undefined {
  if (node?.type === "AwaitExpression") return pathLoadedBy(node.argument);
  const first = node?.type === "CallExpression" ? node.arguments[0] : undefined;
  return first?.type === "StringLiteral" ? first.value : first && pathLoadedBy(first);
}

export function labelOf(node: Node): string | undefined {
  if (node.type === "ThisExpression") return "this";
  if (node.type === "PrivateName") return `#${node.id.name}`;
  return node.type === "Identifier" ? node.name : undefined;
}
