// jiti's build of Babel, and as much of its interface as vise uses.

import type * as Types from "@babel/types";
import type { TransformOptions, TransformResult } from "jiti";
import { builtFile } from "../../../../../util/build-info.js";
import { requireHere } from "./namespace.js";

export type Builders = typeof Types;

export interface Path<Node extends Types.Node = Types.Node> {
  node: Node;
  scope: { crawl(): void; rename(name: string): void; getBinding(name: string): unknown; bindings: object };
  get(key: string): Path[];
  replaceWith(node: Types.Node): void;
  traverse(visitor: Visitor): void;
}

interface Visitor {
  Class?(path: Path<Types.Class>): void;
  MemberExpression?(path: Path<Types.MemberExpression>): void;
  OptionalMemberExpression?(path: Path<Types.OptionalMemberExpression>): void;
  ReferencedIdentifier?(path: Path<Types.Identifier>): void;
}

/** `prepare` is given the program once its imports of types are gone, and before anything else has changed. */
export function transform(
  options: TransformOptions,
  prepare: (program: Path<Types.Program>, builders: Builders) => void = () => {},
): TransformResult {
  const plugin = ({ types }: { types: Builders }): object => ({
    visitor: { Program: (program: Path<Types.Program>) => prepare(program, types) },
  });
  // The compiler is large, and plain JavaScript needs none.
  return requireHere(builtFile("calls/babel.cjs"))({ ...options, babel: { ...options.babel, plugins: [plugin] } });
}
