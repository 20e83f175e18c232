// One version of a file as a tree, in which subtrees can be told equal or alike.

import type { Node, Program } from "@babel/types";
import type { SourceFile } from "../../source/source-file.js";
import { factsOf, isTypeWrapper } from "../../source/tokens.js";

export class Tree {
  readonly #digests = new Map<Node, number>();

  /** Both versions share `numbers`, so that equal subtrees get equal ones. */
  constructor(
    readonly file: SourceFile,
    readonly numbers: Map<string, number>,
  ) {}

  get program(): Program {
    return this.file.scripts[0]?.program as Program;
  }

  /** What one key of a node holds, without types and layout. */
  childrenAt(node: Node, key: string): Node[] {
    return [Reflect.get(node, key)]
      .flat()
      .filter((child): child is Node => this.file.tokenOf.has(child))
      .map(withoutTypes)
      .filter((child) => !child.type.startsWith("JSX") || this.file.tokenOf.get(child)?.text !== "");
  }

  /** The node, and all that it holds. */
  nodesIn(node: Node): Node[] {
    const nodes = [node];
    // The list grows while it is walked.
    for (const each of nodes) for (const key of Object.keys(each)) nodes.push(...this.childrenAt(each, key));
    return nodes;
  }

  labelOf(node: Node): string {
    const { local, imported } = Object(node);
    return /^Import\w*Specifier$/.test(node.type)
      ? `${node.type} ${local.name} ${imported?.name}`
      : factsOf(node, false);
  }

  digestOf(node: Node): number {
    const known = this.#digests.get(node);
    if (known !== undefined) return known;
    const parts = Object.keys(node).flatMap((key) => {
      const children = this.childrenAt(node, key);
      return children.length > 0 ? `${key} ${children.map((child) => this.digestOf(child))}` : [];
    });
    const text = `${this.labelOf(node)} ${parts.sort()}`;
    const digest = this.numbers.get(text) ?? this.numbers.size;
    this.numbers.set(text, digest);
    this.#digests.set(node, digest);
    return digest;
  }

  /** With its parentheses, which another parent may not need but never minds. */
  textOf(node: Node): string {
    const text = this.file.text.slice(node.start ?? 0, node.end ?? 0);
    return node.extra?.parenthesized ? `(${text})` : text;
  }
}

/** From 0 to 1: the share of their labels that two lists have in common. */
export function likenessOf(old: readonly string[], now: readonly string[]): number {
  const left = new Map<string, number>();
  for (const label of old) left.set(label, (left.get(label) ?? 0) + 1);
  const shared = now.filter((label) => {
    const count = left.get(label) ?? 0;
    left.set(label, count - 1);
    return count > 0;
  });
  return (2 * shared.length) / (old.length + now.length);
}

function withoutTypes(node: Node): Node {
  return isTypeWrapper(node) ? withoutTypes(Object(node).expression) : node;
}
