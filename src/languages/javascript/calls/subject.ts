// The functions that capture and fuzz call, and the names by which a calls file knows them.

import { basename, dirname } from "node:path";
import { isIdentifier } from "../../../values/literals.js";
import type { Expression } from "./expression.js";
import type { Binding, CallScope, Export, Loaded } from "./protocol.js";

export interface Subject {
  /** It binds the export of every function and value. */
  scope: CallScope;
  functions: SubjectFunction[];
  /** The exported values that are not functions, each as a name or a path of properties. */
  values: Expression[];
}

export interface SubjectFunction extends Export {
  /** How a call names it. */
  callee: Expression;
  /** Its module: the specifier, and the file in this checkout. */
  from: string;
  file: string;
}

const RESERVED =
  /^(arguments|await|break|case|catch|class|const|continue|debugger|default|delete|do|else|enum|eval|export|extends|false|finally|for|function|if|implements|import|in|instanceof|interface|let|new|null|package|private|protected|public|return|static|super|switch|this|throw|true|try|typeof|undefined|var|void|while|with|yield)$/;

/** The scope that loads these modules, so that a worker can say what they export. */
export function surveyScope(file: string, specifiers: readonly string[]): CallScope {
  return { file, bindings: specifiers.map((from) => ({ from, imported: "*" })), helpers: "" };
}

/** `earlier` keeps its names, and `files` has the path for each specifier. */
export function subjectOf(
  earlier: CallScope,
  { exports, values }: Loaded,
  files: ReadonlyMap<string, string>,
): Subject {
  const bindings = [...earlier.bindings];
  const taken = new Set([...bindings.map(({ local }) => local), ...(earlier.helpers.match(/[\w$]+/g) ?? [])]);
  const localFor = (from: string, imported: string): string => {
    const known = bindings.find((binding) => binding.from === from && binding.imported === imported)?.local;
    if (known) return known;
    const wanted = imported === "default" ? nameOfModule(from) : camelCase(imported);
    const isFree = (name: string): boolean =>
      isIdentifier(name) && !RESERVED.test(name) && !taken.has(name) && !isBuiltIn(name);
    let local = isFree(wanted) ? wanted : camelCase(`${nameOfModule(from)} ${imported}`);
    for (let number = 2; !isFree(local); number++) local = `${isIdentifier(wanted) ? wanted : "lib"}${number}`;
    taken.add(local);
    bindings.push({ local, from, imported } satisfies Binding);
    return local;
  };

  const expressionFor = (from: string, [imported = "", ...properties]: readonly string[]): Expression =>
    properties.reduce<Expression>((of, get) => ({ get, of }), { name: localFor(from, imported) });

  const functions = exports.flatMap(([from, found]) => {
    const file = files.get(from);
    if (file === undefined) return [];
    return found.map((each): SubjectFunction => ({ ...each, callee: expressionFor(from, each.path), from, file }));
  });
  const named = values.flatMap(([from, paths]) =>
    files.has(from) ? paths.map((path) => expressionFor(from, path)) : [],
  );
  return { scope: { ...earlier, bindings }, functions, values: named };
}

/** Inputs are written with these, so no import may hide one. */
function isBuiltIn(name: string): boolean {
  return /^[A-Z]/.test(name) && name in globalThis;
}

function nameOfModule(specifier: string): string {
  const stem = basename(specifier).replace(/\.[cm]?[jt]sx?$/, "");
  return camelCase(stem === "index" && specifier.includes("/") ? basename(dirname(specifier)) : stem) || "lib";
}

function camelCase(text: string): string {
  return text.replace(/^[^a-z_$]+/i, "").replace(/[^\w$]+(.?)/g, (_, next: string) => next.toUpperCase());
}
