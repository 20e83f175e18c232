// The calls that the project's own source makes of the subject's functions.

import { dirname, join, resolve } from "node:path";
import type { Node } from "@babel/types";
import { globSync } from "tinyglobby";
import { isFunction, programIfValid, type Visit, visitsOf } from "../../../../../coverage/outline/syntax.js";
import { append } from "../../../../../util/lists.js";
import { bindingsOf } from "../../../calls/calls-file.js";
import { existingFile } from "../../../calls/entry-points.js";
import type { Expression } from "../../../calls/expression.js";
import type { SubjectFunction } from "../../../calls/subject.js";
import { namesIntroducedBy } from "../closed-code.js";
import { readSource } from "../read-source.js";
import { type Declaration, keyOf } from "../types/declarations.js";
import { shownValues } from "./shown-values.js";

export interface Callee extends SubjectFunction {
  declarations: Declaration[];
}

/** For each argument, the values that its expression shows. */
export type ShownArguments = Expression[][];

/** A module, by its file or else its specifier, and the steps from its exports to a value. */
type Origin = [module: string, ...steps: string[]];

export function callersOf(root: string, callees: readonly Callee[]): Map<Callee, ShownArguments[]> {
  const found = new Map<Callee, ShownArguments[]>();
  const byName = new Map<string, Callee[]>();
  for (const callee of callees)
    for (const name of new Set([callee.name, callee.path.at(-1) ?? ""])) append(byName, name, callee);
  const paths = globSync("**/*.{js,mjs,cjs,jsx,ts,mts,cts,tsx}", {
    cwd: root,
    ignore: ["**/node_modules", "**/{test,tests,__tests__,fixtures}", "**/*.{min,test,spec,calls,d}.*"],
    followSymbolicLinks: false,
  });
  for (const path of paths.sort().map((each) => join(root, each))) {
    const text = readSource(path);
    const mayCall = byName.has("default") || text.match(/[\w$]+/g)?.some((word) => byName.has(word));
    const program = mayCall ? programIfValid(path, text) : undefined;
    const visits = program ? visitsOf(program) : [];
    const variables = variablesIn(visits);
    const origins = originsIn(path, visits);
    const originOf = (node: Node): Origin | undefined => {
      if (node.type === "Identifier") return origins.get(node.name) ?? [path, node.name];
      const owner = node.type === "MemberExpression" && !node.computed ? originOf(node.object) : undefined;
      return owner && [...owner, Object(node).property.name];
    };
    for (const { node } of visits) {
      if (node.type !== "CallExpression" && node.type !== "NewExpression") continue;
      const origin = originOf(node.callee);
      const callee = origin && byName.get(origin.slice(1).at(-1) ?? "default")?.find((each) => isAt(each, origin));
      if (!callee || node.arguments.some(({ type }) => type === "SpreadElement")) continue;
      append(
        found,
        callee,
        node.arguments.map((argument) => shownValues(argument, text, (name) => variables.get(name))),
      );
    }
  }
  return found;
}

/** Whether the module exports it so, or declares it. Another function may have the same name. */
function isAt({ from, file, path, declarations }: Callee, [module, ...steps]: Origin): boolean {
  const plain = (names: readonly string[]): string => names.filter((name) => name !== "default").join(".");
  if ((module === from || module === file) && plain(steps) === plain(path)) return true;
  return steps.length === 1 && declarations.some((declaration) => declaration.path === module);
}

/** Where each imported or required name comes from. */
function originsIn(path: string, visits: readonly Visit[]): Map<string, Origin> {
  const origins = new Map<string, Origin>();
  const moduleOf = (from: string): string =>
    (from.startsWith(".") && existingFile(resolve(dirname(path), from))) || from;
  for (const { node } of visits) {
    if (node.type === "ImportDeclaration") {
      for (const { local = "", from, imported } of bindingsOf(node))
        origins.set(local, imported === "*" ? [moduleOf(from)] : [moduleOf(from), imported]);
    }
    const init = node.type === "VariableDeclarator" ? node.init : undefined;
    if (init?.type !== "CallExpression" || Object(init.callee).name !== "require") continue;
    const module = moduleOf(String(Object(init.arguments[0]).value));
    const id: Node = Object(node).id;
    if (id.type === "Identifier") origins.set(id.name, [module]);
    for (const member of id.type === "ObjectPattern" ? id.properties : [])
      origins.set(Object(member).value?.name, [module, keyOf(member) ?? ""]);
  }
  return origins;
}

/** The first value of each variable whose name the file declares only once. */
function variablesIn(visits: readonly Visit[]): Map<string, Node | undefined> {
  const variables = new Map<string, Node | undefined>();
  for (const { node } of visits) {
    if (node.type !== "VariableDeclarator" && !isFunction(node)) continue;
    const value = node.type === "VariableDeclarator" && node.id.type === "Identifier" ? node.init : undefined;
    for (const name of namesIntroducedBy(node))
      variables.set(name, variables.has(name) ? undefined : (value ?? undefined));
  }
  return variables;
}
