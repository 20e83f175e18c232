// The changed lines report the values that they work on. A test's value that arrives there is the one to vary.

import type { Node } from "@babel/types";
import type { Place } from "../../../compare/change/place.js";
import { isFunction, type Visit, variableOf, visitsOf } from "../../../coverage/outline/syntax.js";
import { apiIn, counting } from "../source/counters.js";
import { namesBoundBy, Scopes } from "../source/scopes.js";
import type { SourceFile } from "../source/source-file.js";
import type { SideSources } from "./side-sources.js";

/** A large change would make the code slow, and most of a test's values would arrive somewhere in it. */
const MOST_IN_FILE = 200;

export function reportOperands(sources: SideSources, file: SourceFile, places: readonly Place[]): void {
  const lines = new Set(places.flatMap(({ path, kind, line }) => (path === file.path && kind === "code" ? line : [])));

  const changed = file.tokens.flatMap(({ visit, line }) => (visit?.owner && lines.has(line) ? visit : []));
  const scopes = new Scopes(changed.length > 0 ? file.scripts.flatMap(({ program }) => visitsOf(program)) : []);
  const api = apiIn(file.isTypeScript);
  // TypeScript may not see that a variable has been assigned by then.
  const reportOf = (name: string, keys: (string | number)[]): string =>
    `${api}&&${api}.operand(${name}${file.isTypeScript ? "!" : ""},${JSON.stringify(keys)})`;

  for (const visit of changed.slice(0, MOST_IN_FILE)) {
    const { node, parent } = visit;
    if (node.type === "VariableDeclaration" && parent.type === "BlockStatement") {
      const names = node.declarations.flatMap(({ id, init }) => (init ? namesBoundBy(id) : []));
      const reports = names.map((name) => `;${reportOf(name, [])};`).join("");
      sources.add(file, (insertions) => insertions.insert(node.end, reports));
    }
    const [name, counted] = [node.type === "Identifier" ? variableOf(visit) : undefined, countedAround(visit)];
    const counter = file.tokenOf.get(node)?.counter;
    if (name === undefined || counter === undefined || !counted || !isInBody(node, counted.node)) continue;
    const variable = scopes.variableAt(visit, name);
    const isInScope = isFunction(counted.node) || variable === scopes.variableAt(counted, name);
    if (variable && !variable.isTopLevel && isInScope && isRead(visit, counted.node))
      sources.report(file, counter, reportOf(name, keysAfter(visit)));
  }
}

/** The node whose counter tells that this one runs. */
function countedAround(visit: Visit | undefined): Visit | undefined {
  return !visit || counting(visit) ? visit : countedAround(visit.above);
}

/** Not a variable that is assigned to, nor one that this very statement declares. */
function isRead(visit: Visit, counted: Node): boolean {
  const declared = counted.type === "VariableDeclaration" ? counted.declarations.map(({ id }) => id) : [];
  const isTarget = visit.parent.type === "AssignmentExpression" && visit.parent.left === visit.node;
  return !isTarget && !declared.flatMap(namesBoundBy).includes(variableOf(visit) ?? "");
}

/** The fixed keys that are read from it, as "a" and 0 in `x.a[0]`. */
function keysAfter({ node, parent, above }: Visit): (string | number)[] {
  const { object, property, computed } = Object(parent);
  const key = object === node ? property[computed ? "value" : "name"] : undefined;
  return key === undefined || !above ? [] : [key, ...keysAfter(above)];
}

/** A function's report comes after its parameters, and a constructor's may come after its `super()`. */
function isInBody({ start }: Node, counted: Node): boolean {
  return !isFunction(counted) || (counted.body.type !== "BlockStatement" && (start ?? 0) >= (counted.body.start ?? 0));
}
