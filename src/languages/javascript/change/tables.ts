// A table's literal runs as a whole, so each changed entry is watched to learn whether anything reads it.

import type { Node } from "@babel/types";
import { isFunction, type Visit } from "../../../coverage/outline/syntax.js";
import type { Insertions } from "../insertions.js";
import type { WatchedEntry } from "../protocol.js";
import { apiIn } from "../source/counters.js";
import { chainOf, exportAssignedBy } from "../source/outline.js";
import { LOADED, type SourceFile, type Token } from "../source/source-file.js";
import { isTypeWrapper, keyNameOf } from "../source/tokens.js";

export interface Entry {
  /** The expression whose value is the table. */
  table: Node;
  keys: (string | number)[];
}

/** The innermost entry of a table that holds this token, unless a function does. */
export function entryAround(file: SourceFile, token: Token): Entry | undefined {
  let keys: Entry["keys"] = [];
  for (let at = token.visit; at?.above && !isFunction(at.node); at = at.above) {
    const { node, parent, above } = at;
    if (parent.type === "ObjectExpression") {
      const key = isFunction(Object(node).value ?? node) ? undefined : keyNameOf(node);
      keys = key === undefined ? [] : [key, ...keys];
    } else if (parent.type === "ArrayExpression") {
      const index = parent.elements.findIndex((each) => each === node || each?.type === "SpreadElement");
      keys = parent.elements[index]?.type === "SpreadElement" ? [] : [index, ...keys];
    } else if (parent.type === "NewExpression" && /^(Map|Set)$/.test(chainOf(parent.callee)))
      keys = keysIn(node, keys, parent);
    else if (isHolder(file, at, token)) return keys.length > 0 ? { table: tableAt(at), keys } : undefined;
    // What is frozen can no longer be watched.
    else if (isFreezing(parent) && keys.length > 0 && isInTable(file, above, token)) return { table: node, keys };
    else if (!isTypeWrapper(parent) && !(parent.type === "ObjectProperty" && parent.value === node)) keys = [];
  }
  return undefined;
}

/** Has the value of this expression watched. In TypeScript it keeps its type. */
export function watch(insertions: Insertions, file: SourceFile, table: Node, entries: readonly WatchedEntry[]): void {
  const api = apiIn(file.isTypeScript);
  const watcher = `(${api}?${api}.watch:Object)`;
  const typed = file.isTypeScript ? `(${watcher} as <T>(table:T,entries:unknown)=>T)` : watcher;
  // Without semicolons, a parenthesis would continue the statement before.
  insertions.wrap(
    table,
    `${table.type === "AssignmentExpression" ? ";" : ""}${typed}(`,
    `,${JSON.stringify(entries)})`,
  );
}

/** A Map or a Set is looked up by the keys that it was given, and not by their positions. */
function keysIn(list: Node, [index, ...rest]: Entry["keys"], { callee }: { callee: Node }): Entry["keys"] {
  const item = list.type === "ArrayExpression" ? list.elements[Number(index)] : undefined;
  const isMap = chainOf(callee) === "Map";
  const key = isMap ? Object(item).elements?.[0] : item;
  if (!/^(String|Numeric)Literal$/.test(key?.type ?? "")) return [];
  return [key.value, ...(isMap && rest[0] === 1 ? rest.slice(1) : [])];
}

/** A table is kept in a variable or exported. Inside a function, it is one only if it is looked up by a computed key. */
function isHolder(file: SourceFile, { node, parent, above }: Visit, { counter }: Token): boolean {
  const isLookup = (lookup: Node | undefined, table: Node | undefined): boolean =>
    lookup?.type === "MemberExpression" && lookup.computed && lookup.object === table;
  if (isLookup(parent, node)) return true;
  if (parent.type === "VariableDeclarator" && parent.id.type === "Identifier" && parent.init === node) {
    const uses = file.usesOf(file.tokenOf.get(parent.id)?.variable);
    return counter === LOADED || uses.some(({ visit }) => isLookup(visit?.parent, visit?.node));
  }
  const isAssigned = above?.parent.type === "ExpressionStatement" && exportAssignedBy(parent) !== undefined;
  return counter === LOADED && (isAssigned || parent.type === "ExportDefaultDeclaration");
}

function isInTable(file: SourceFile, visit: Visit | undefined, token: Token): boolean {
  if (!visit) return false;
  const isPart = /^(ObjectProperty|(Object|Array)Expression)$/.test(visit.parent.type) || isTypeWrapper(visit.parent);
  return isPart || isFreezing(visit.parent) ? isInTable(file, visit.above, token) : isHolder(file, visit, token);
}

/** Node finds the names of a CommonJS module only in a literal that is assigned as it stands. */
function tableAt({ node, parent }: Visit): Node {
  return parent.type === "AssignmentExpression" ? parent : node;
}

function isFreezing(node: Node): boolean {
  return node.type === "CallExpression" && /^(Object\.(freeze|seal)|deepFreeze)$/.test(chainOf(node.callee));
}
