// A statement such as `router.get("/a", notes.list)` does nothing but hand a function over. This finds that function.

import type { Node } from "@babel/types";
import { isFunction } from "../../../coverage/outline/syntax.js";
import type { Unit } from "../source/outline.js";
import type { SourceFile, Token } from "../source/source-file.js";
import type { SideSources } from "./side-sources.js";

export interface Handler {
  file: SourceFile;
  token: Token;
}

/** Each name, import and wrapper is one step. */
const MOST_STEPS = 8;

/** It is empty where the unit is no call, or its last argument is not known to be a function of the project's. */
export function handlersOf(side: SideSources, start: SourceFile, { node: statement }: Unit): Handler[] {
  const follow = (file: SourceFile, node: Node | null | undefined, steps: number): Handler[] => {
    if (!node || steps === MOST_STEPS) return [];
    const token = isFunction(node) && file.tokenOf.get(node);
    if (token) return [{ file, token }];
    // A wrapper, such as one that catches errors, takes the handler last.
    if (node.type === "CallExpression") return follow(file, node.arguments.at(-1), steps + 1);
    return unitsNamedBy(side, file, node).flatMap(({ file, unit }) => follow(file, valueIn(unit.node), steps + 1));
  };
  const { expression } = Object(statement);
  return expression?.type === "CallExpression" ? follow(start, expression, 0) : [];
}

function unitsNamedBy(side: SideSources, file: SourceFile, node: Node): { file: SourceFile; unit: Unit }[] {
  const isMember = node.type === "MemberExpression" && !node.computed;
  const [name, member] = isMember ? [Object(node.object).name, Object(node.property).name] : [Object(node).name];
  const imported = file.imports.find(({ local }) => local !== undefined && local === name);
  if (!imported) return file.units.flatMap((unit) => (!isMember && unit.locals.includes(name) ? { file, unit } : []));
  const wanted = member ?? imported.imported.replace("*", "default");
  const targets = side.graph.resolve(imported.specifier, file.path).flatMap((path) => side.fileAt(path) ?? []);
  return targets.flatMap((file) => file.units.flatMap((unit) => (unit.exports.includes(wanted) ? { file, unit } : [])));
}

/** What a declaration, an export or a member of an exported object stands for. */
function valueIn(node: Node): Node | undefined {
  const { init, value, local, declaration, expression } = Object(node);
  return isFunction(node) ? node : (init ?? value ?? local ?? declaration ?? expression?.right);
}
