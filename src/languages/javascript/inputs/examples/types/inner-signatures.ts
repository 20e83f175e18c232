// What the types allow the functions that no export leads to, such as one that another returns.

import type { Node } from "@babel/types";
import { isFunction, visitsOf } from "../../../../../coverage/outline/syntax.js";
import type { Expression } from "../../../calls/expression.js";
import { nameOf } from "../../../source/declarations.js";
import { snippetOf } from "../docs/snippets.js";
import { readSource } from "../read-source.js";
import { commentBefore, type Declarations } from "./declarations.js";
import { argumentListsOf, isTyped } from "./signatures.js";

/** Lists of arguments, by `signatureKeys`. */
export type Signatures = Record<string, Expression[][]>;

const [MOST_SIGNATURES, MOST_LISTS_EACH] = [500, 12];

/** A running function shows only its name and those of its parameters. The most exact key comes first. */
export function signatureKeys(name: string, parameters: readonly string[]): string[] {
  const list = `(${parameters.map((each) => each.replace("...", ""))})`;
  return name === "" ? [list] : [name + list, list, `${name}(…)`];
}

export function innerSignatures(paths: readonly string[], declarations: Declarations): Signatures {
  const found = paths.flatMap((path) => {
    const text = readSource(path);
    const program = /\.[cm]?tsx?$/.test(path) || text.includes("@param") ? snippetOf(text, path)?.program : undefined;
    return (program ? visitsOf(program) : []).flatMap((visit) => {
      const { node, parent, owner } = visit;
      const isInner =
        isFunction(node) && (owner !== undefined || /^(ClassBody|ObjectExpression|\w+Property)$/.test(parent.type));
      const holder = parent.type === "ClassBody" ? visit.above?.parent : owner;
      const declaration = isInner && { node, path, text, comment: commentBefore(node, text), owner: holder };
      const keys = isInner ? signatureKeys(nameOf(visit) ?? "", node.params.map(nameOfParameter)) : [];
      return declaration && isTyped(declaration) ? { declaration, keys } : [];
    });
  });
  const signatures: Signatures = {};
  for (const { declaration, keys } of found.slice(0, MOST_SIGNATURES)) {
    const lists = argumentListsOf(declaration, declarations).slice(0, MOST_LISTS_EACH);
    for (const key of keys) signatures[key] ??= lists;
  }
  return signatures;
}

function nameOfParameter(pattern: Node): string {
  const { name, left, argument, parameter } = Object(pattern);
  const inner: Node | undefined = left ?? argument ?? parameter;
  return inner ? nameOfParameter(inner) : (name ?? "");
}
