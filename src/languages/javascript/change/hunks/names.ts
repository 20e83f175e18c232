// The names that some nodes of one version of a file declare and use, as the keys that tie hunks together.

import type { Node } from "@babel/types";
import { keyOfFile } from "../../../../compare/causes/file-hunks.js";
import type { SideName } from "../../../../compare/side.js";
import { isFunction, type Visit } from "../../../../coverage/outline/syntax.js";
import type { ModuleGraph } from "../../source/module-graph.js";
import { loadedBy } from "../../source/outline.js";
import type { Variable } from "../../source/scopes.js";
import type { SourceFile, Token } from "../../source/source-file.js";
import type { Tree } from "./tree.js";

const PATTERN = /^(ObjectPattern|ArrayPattern|RestElement|TSParameterProperty)$/;

export const keyOf = {
  /** A property, a method or an export. */
  member: (name: string): string => `member ${name}`,
  file: keyOfFile,
};

export class Names {
  readonly file: SourceFile;
  readonly #numbers = new Map<Variable, number>();

  /** `otherWords` are all that the changed files have on the other side. */
  constructor(
    readonly side: SideName,
    readonly tree: Tree,
    readonly graph: ModuleGraph,
    readonly otherWords: ReadonlySet<string>,
  ) {
    this.file = tree.file;
  }

  keyOfVariable(variable: Variable): string {
    if (!this.#numbers.has(variable)) this.#numbers.set(variable, this.#numbers.size);
    return `variable ${this.side} ${this.file.path} ${this.#numbers.get(variable)}`;
  }

  /** `owner` is the old function around the nodes, by which a declaration is known on both sides. */
  declaredBy(nodes: readonly Node[], owner: Node | undefined, path: string): string[] {
    const tokens = this.#tokensIn(nodes);
    const inside = new Set(tokens);
    const depth = tokens[0]?.visit?.owner;
    const variables = tokens.flatMap((token) => {
      const variable = this.variableDeclaredAt(token);
      const isLocal = this.file.usesOf(variable).every((use) => inside.has(use));
      // Another declaration of the name may clash with one that nothing uses.
      const isOuter =
        token.visit?.owner === depth ||
        (token.visit?.above?.owner === depth && Object(token.visit?.parent).id === token.visit?.node);
      return variable && (isOuter || !isLocal)
        ? [this.keyOfVariable(variable), `name ${path} ${owner?.start} ${variable.name}`]
        : [];
    });
    const members = tokens.flatMap((token) => this.#membersDeclaredAt(token));
    return [...variables, ...members.map(keyOf.member)];
  }

  usedBy(nodes: readonly Node[]): string[] {
    const keys = this.#tokensIn(nodes).flatMap(({ visit, variable }) => {
      if (variable)
        return [
          this.keyOfVariable(variable),
          ...(Object(visit?.parent).shorthand ? [keyOf.member(variable.name)] : []),
        ];
      const { name, imported } = Object(visit?.node);
      const files = (visit ? this.importedAt(visit) : []).map(keyOf.file);
      return [...files, ...[name, imported?.name].filter((each) => typeof each === "string").map(keyOf.member)];
    });
    return [...new Set(keys)];
  }

  /** The files that a string may mean, where it is the specifier of an import. */
  importedAt({ node, parent }: Visit): string[] {
    const isSpecifier = Object(parent).source === node || loadedBy(parent) !== undefined;
    return isSpecifier && node.type === "StringLiteral" ? this.graph.resolve(node.value, this.file.path) : [];
  }

  variableDeclaredAt(token: Token): Variable | undefined {
    if (token.visit?.node.type.startsWith("Import"))
      return this.file.imports.find((each) => each.token === token)?.variable;
    return token.visit && isBinding(token.visit) ? token.variable : undefined;
  }

  /** Whether nothing can tell that it is there but code which uses its name. */
  isInert(node: Node): boolean {
    const { unit, visit } = this.file.tokenOf.get(node) ?? {};
    if (node.type === "FunctionDeclaration") return true;
    const isImported = visit?.parent.type === "ObjectPattern" && !visit.owner;
    const isNamed = unit !== undefined && unit.locals.length + unit.exports.length + (unit.member?.length ?? 0) > 0;
    return isNamed && unit.isInert && (unit.node === node || isImported);
  }

  exportsOf(node: Node): string[] {
    return this.#tokensIn([node])
      .flatMap(({ unit }) => unit?.exports ?? [])
      .map(keyOf.member);
  }

  #membersDeclaredAt({ visit, unit, variable }: Token): string[] {
    if (!visit) return [];
    const { node, parent, above } = visit;
    // A function that has moved is exported on both sides, so its name alone would tie every hunk that uses it.
    const isItsUnit = unit?.node === node && unit.isInert && this.side === "new";
    const exported = isItsUnit
      ? [...unit.exports.filter((name) => name !== "default"), ...(unit.member ? [unit.member] : [])]
      : [];
    const { name } = Object(node);
    const isDefined =
      Object(parent).key === node ||
      parent.type === "PrivateName" ||
      (Object(parent).property === node && Object(above?.parent).left === parent) ||
      (variable !== undefined && isBinding(visit) && unit?.exports.includes(name));
    return [...exported, ...(isDefined && typeof name === "string" && !this.otherWords.has(name) ? [name] : [])];
  }

  #tokensIn(nodes: readonly Node[]): Token[] {
    return nodes.flatMap((node) => this.tree.nodesIn(node)).flatMap((node) => this.file.tokenOf.get(node) ?? []);
  }
}

function isBinding({ node, parent, above }: Visit): boolean {
  const { id, param, params, left, value } = Object(parent);
  if (id === node || param === node || (isFunction(parent) && params.includes(node))) return true;
  const isInPattern =
    PATTERN.test(parent.type) ||
    (parent.type === "AssignmentPattern" && left === node) ||
    (value === node && above?.parent.type === "ObjectPattern");
  return isInPattern && above !== undefined && isBinding(above);
}
