// What a module, its type declarations and the files that they import declare, by name.

import { join } from "node:path";
import type { Node } from "@babel/types";
import { append } from "../../../../../util/lists.js";
import { readPackage } from "../../../../../util/package-json.js";
import { existingFile, relativeImportsIn } from "../../../calls/entry-points.js";
import { snippetOf } from "../docs/snippets.js";
import { readSource } from "../read-source.js";
import { parseType, tagsOf } from "./jsdoc.js";

export interface Declaration {
  node: Node;
  /** Its file, the text of that, and the doc comment before it. */
  path: string;
  text: string;
  comment: string;
  /** The class, interface or function around it, whose type parameters it may use. */
  owner?: Node | undefined;
}

/** A member is named `Owner.member`. Where files share a name, the one nearest to the entry point has it. */
export type Declarations = (name: string) => Declaration[];

const MOST_FILES = 200;
/** Values such as `require("./a")` and `a.parse` must not hide the declaration in the file that they come from. */
const SAYS_NOTHING = /^(Call|Member|Unary)Expression$/;

export function declarationsOf(root: string, specifier: string, file: string): Declarations {
  // Type declarations come last, to take the place of what the code says.
  const byName = new Map([file, ...typeFilesOf(root, specifier, file)].flatMap((entry) => [...reachedFrom(entry)]));
  const lookUp = (name: string, through: string[] = []): Declaration[] =>
    (through.includes(name) ? [] : (byName.get(name) ?? [])).flatMap((found) =>
      found.node.type === "Identifier" ? lookUp(found.node.name, [...through, name]) : found,
    );
  return (name) => lookUp(name);
}

function reachedFrom(entry: string): Map<string, Declaration[]> {
  const byName = new Map<string, Declaration[]>();
  for (const path of filesReachedFrom(entry)) {
    for (const [name, found] of declaredIn(path, readSource(path))) {
      if (!byName.has(name) && (path === entry || !/^default\b/.test(name))) byName.set(name, found);
    }
  }
  return byName;
}

/** The nearest first. */
export function filesReachedFrom(entry: string): string[] {
  const paths = new Set([entry]);
  // A Set's iteration reaches what is added to it.
  for (const path of paths) {
    for (const target of relativeImportsIn(path, readSource(path))) {
      const next = (/\.d\.[cm]?ts$/.test(path) ? typeFileAt(target) : undefined) ?? existingFile(target);
      if (next && paths.size < MOST_FILES) paths.add(next);
    }
  }
  return [...paths];
}

function typeFilesOf(root: string, specifier: string, file: string): string[] {
  const { name, types, typings, exports } = Object(readPackage(root));
  if (typeof name !== "string" || !`${specifier}/`.startsWith(`${name}/`)) return [typeFileAt(file) ?? []].flat();
  const subpath = `.${specifier.slice(name.length)}`;
  const conditions = JSON.stringify(exports?.[subpath] ?? (subpath === "." ? exports : null) ?? null);
  const declared = [/"types":"([^"]+)"/.exec(conditions)?.[1], subpath === "." ? (types ?? typings) : undefined];
  const published = join(root, "node_modules/@types", name.replace(/^@(.*)\//, "$1__"), subpath);
  const places = [...declared.flatMap((path) => (typeof path === "string" ? join(root, path) : [])), file, published];
  return places.flatMap((place) => typeFileAt(place) ?? []).slice(0, 1);
}

function typeFileAt(path: string): string | undefined {
  const stem = path.replace(/(\.d)?\.[cm]?[jt]s$/, "");
  const candidates = [".d.ts", ".d.mts", ".d.cts", "/index.d.ts"].map((end) => stem + end);
  return candidates.find((candidate) => existingFile(candidate) === candidate);
}

function declaredIn(path: string, text: string): Map<string, Declaration[]> {
  const found = new Map<string, Declaration[]>();
  const declare = (name: string | undefined, node: Node | null | undefined, comment: string): void => {
    if (!name || !node || SAYS_NOTHING.test(node.type) || (node.type === "Identifier" && node.name === name)) return;
    append(found, name, { node, path, text, comment });
    if (node.type !== "ObjectExpression") return;
    for (const member of node.properties) {
      const value = member.type === "ObjectProperty" ? member.value : member;
      const key = keyOf(member);
      if (key) declare(name === "default" ? key : `${name}.${key}`, value, commentBefore(member, text));
    }
  };
  const read = (node: Node | null | undefined, comment: string): void => {
    if (!node) return;
    const readAll = (nodes: Node[]): void => {
      for (const each of nodes) read(each, commentBefore(each, text));
    };
    if (node.type === "Program" || node.type === "TSModuleBlock" || node.type === "BlockStatement") readAll(node.body);
    else if (node.type === "TSModuleDeclaration") read(node.body, "");
    else if (node.type === "ExpressionStatement") read(node.expression, comment);
    else if (node.type === "UnaryExpression") read(node.argument, comment);
    else if (node.type === "CallExpression") {
      // A bundle keeps its functions inside one that it calls at once.
      for (const part of [node.callee, ...node.arguments]) if (part.type === "FunctionExpression") read(part.body, "");
    } else if (node.type === "VariableDeclaration") {
      for (const { id, init } of node.declarations) {
        if (id.type !== "Identifier") continue;
        const value = id.typeAnnotation ?? init;
        declare(id.name, value, comment);
      }
    } else if (node.type === "AssignmentExpression") {
      const target = text.slice(node.left.start ?? 0, node.left.end ?? 0);
      const name = target.replace(/^(module\.)?exports\b\.?/, "").replace(".prototype", "") || "default";
      let value = node.right;
      while (value.type === "AssignmentExpression") value = value.right;
      declare(name, value, comment);
    } else if (node.type === "ExportNamedDeclaration") {
      read(node.declaration, comment);
      for (const each of node.specifiers) {
        if (each.type === "ExportSpecifier") declare(Object(each.exported).name, each.local, "");
      }
    } else if (node.type === "ImportDeclaration") {
      for (const each of node.specifiers)
        if (each.type === "ImportSpecifier") declare(each.local.name, each.imported, "");
    } else if (node.type === "TSExportAssignment") declare("default", node.expression, comment);
    else if (node.type === "ExportDefaultDeclaration") {
      declare("default", node.declaration, comment);
      read(node.declaration, comment);
    } else if ("id" in node && node.id?.type === "Identifier") declare(node.id.name, node, comment);
  };
  // Babel takes `export const a: T` only as ambient, which is how a .d.ts means it.
  const isAmbient = /\.d\.[cm]?ts$/.test(path);
  if (isAmbient) text = text.replace(/^export (?=const )/gm, "export declare ");
  read(snippetOf(text, path)?.program, "");
  for (const [comment] of text.matchAll(/\/\*\*[\s\S]*?\*\//g)) {
    for (const { kind, name, type } of tagsOf(comment)) if (kind === "typedef") declare(name, parseType(type), "");
  }
  return found;
}

export function keyOf(member: Node): string | undefined {
  if (!("key" in member) || ("computed" in member && member.computed)) return undefined;
  if (member.key.type === "StringLiteral") return member.key.value;
  return member.key.type === "Identifier" ? member.key.name : undefined;
}

export function commentBefore({ start }: Node, text: string): string {
  const before = text.slice(0, start ?? 0).trimEnd();
  return before.endsWith("*/") ? before.slice(before.lastIndexOf("/**")) : "";
}
