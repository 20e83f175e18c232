// Reading a calls file, without running it.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { BlockStatement, ImportDeclaration, LabeledStatement, Node, Program, Statement } from "@babel/types";
import { isTypeOnly, parseProgram, variableOf, visitsIn } from "../../../coverage/outline/syntax.js";
import { forOperator, Refusal } from "../../../model/failure.js";
import { decodeDocument, hasConflictMarkers } from "../../../text/document-text.js";
import { sorted } from "../../../text/order.js";
import { ifPresent, messageOf } from "../../../util/files.js";
import { hashOf, hexOf } from "../../../util/hash.js";
import { append } from "../../../util/lists.js";
import {
  type Expression,
  isAwait,
  isCode,
  isName,
  isSteps,
  partsOf,
  printExpression,
  STEPS_LABEL,
  type Step,
  type Steps,
} from "./expression.js";
import type { Binding, CallScope } from "./protocol.js";
import { digestOf, readExpression } from "./read-expression.js";

export interface CallsFile {
  scope: CallScope;
  /** In the order of the file, each once. */
  calls: WrittenCall[];
}

export interface WrittenCall {
  /** What follows the probe's id and a colon. */
  name: string;
  expression: Expression;
  line: number;
  /** A hash of the imports and helpers that it uses. */
  uses: string;
}

/** An import or a helper statement. One that declares no name serves every call. */
interface Definition {
  declares: string[];
  mentions: string[];
  digest: string;
}

const LONGEST_NAME = 100;
const HASH_DIGITS = 10;

/** The probe that capture and fuzz declare where none is named. */
export const DEFAULT_CALLS_ID = "api";

/** Where a new probe's calls go, from the project root. */
export function defaultCallsPath(id: string): string {
  return `probes/${id}.calls.js`;
}

/** Undefined where there is no such file yet. */
export function readCallsText(root: string, path: string): string | undefined {
  return ifPresent(() => decodeDocument(readFileSync(join(root, path))));
}

/** `path` is from the project root. */
export function parseCallsFile(path: string, text: string): CallsFile {
  const program = parsed(path, text);
  const statements = program.body.map(withoutExport).filter((statement) => !isTypeOnly(statement));
  const sourceOf = sourceReader(text);
  const imports = statements.filter((statement) => statement.type === "ImportDeclaration");
  const helpers = statements.filter(
    (each) => !/^(ImportDeclaration|ExpressionStatement)$/.test(each.type) && !isStepsBlock(each),
  );
  const bindings = imports.flatMap(bindingsOf);
  const usesOf = usesReader([...bindings.map(definitionOfBinding), ...helpers.map(definitionOfHelper)]);

  const calls = new Map<string, WrittenCall>();
  for (const statement of statements) {
    if (statement.type !== "ExpressionStatement" && !isStepsBlock(statement)) continue;
    const read = isStepsBlock(statement)
      ? readSteps(path, statement.body, sourceOf)
      : readExpression(statement.expression, sourceOf);
    // Every result is awaited.
    const expression = isAwait(read) ? read.await : read;
    const parts = partsOf(expression);
    const mentions = parts.some(isCode) ? mentionsIn(statement) : parts.filter(isName).map(({ name }) => name);
    const name = nameOfCall(expression);
    if (!calls.has(name))
      calls.set(name, { name, expression, line: statement.loc?.start.line ?? 1, uses: usesOf(mentions) });
  }
  return { scope: { file: path, bindings, helpers: helpers.map(sourceOf).join(";\n") }, calls: [...calls.values()] };
}

/** The call's own text, or its beginning and a hash where that is long or holds code. Stored ids depend on it. */
export function nameOfCall(expression: Expression): string {
  const printed = printExpression(expression, ({ code, digest }) => (digest ? "…" : code));
  const text = isSteps(expression) ? printed.replace(/\n */g, " ") : printed;
  const whole = printExpression(expression, ({ code, digest }) => digest ?? code);
  if (printed === whole && text.length <= LONGEST_NAME) return text;
  const room = LONGEST_NAME - HASH_DIGITS - 3;
  const start = text.length > room ? `${text.slice(0, room).replace(/[\ud800-\udbff]$/, "")}…` : text;
  return `${start} #${hexOf(hashOf(whole)).slice(0, HASH_DIGITS)}`;
}

function isStepsBlock(statement: Statement): statement is LabeledStatement & { body: BlockStatement } {
  return (
    statement.type === "LabeledStatement" &&
    statement.label.name === STEPS_LABEL &&
    statement.body.type === "BlockStatement"
  );
}

function readSteps(path: string, { body }: BlockStatement, sourceOf: (node: Node) => string): Steps {
  const steps = body.map((statement): Step => {
    if (statement.type === "ExpressionStatement") return { value: readExpression(statement.expression, sourceOf) };
    const [only, ...others] = statement.type === "VariableDeclaration" ? statement.declarations : [];
    if (only?.id.type === "Identifier" && only.init && others.length === 0)
      return { name: only.id.name, value: readExpression(only.init, sourceOf) };
    const cause = `${path}:${statement.loc?.start.line} is no step`;
    throw new Refusal(
      "manifest",
      forOperator(cause, "write an expression or `const NAME = …`, and move anything else into a helper"),
    );
  });
  return { steps };
}

function parsed(path: string, text: string): Program {
  try {
    return parseProgram(path, text);
  } catch (error) {
    if (hasConflictMarkers(text))
      throw new Refusal(
        "manifest",
        forOperator(`${path} holds a merge conflict`, "the operator runs `vise merge`, or resolves it by hand"),
      );
    const place = `${path}:${Object(error).loc?.line ?? 1}`;
    const cause = `${place} does not parse: ${messageOf(error).replace(/ \(\d+:\d+\)$/, "")}`;
    throw new Refusal("manifest", forOperator(cause, "correct that line, or restore the file from git"));
  }
}

function withoutExport(statement: Statement): Statement {
  if (statement.type === "ExportNamedDeclaration" && statement.declaration) return statement.declaration;
  return statement.type.startsWith("Export") ? { type: "EmptyStatement" } : statement;
}

/** Helpers and code run inside a function, which is given these two in place of a module's own. */
function sourceReader(text: string): (node: Node) => string {
  return (node) => {
    const start = node.start ?? 0;
    let source = text.slice(start, node.end ?? 0);
    if (!source.includes("import")) return source;
    for (const { node: part } of visitsIn(node).reverse()) {
      const isModules = part.type === "Import" || (part.type === "MetaProperty" && part.meta.name === "import");
      const at = (part.start ?? 0) - start;
      if (isModules) source = `${source.slice(0, at)}__${source.slice(at)}`;
    }
    return source;
  };
}

export function bindingsOf({ source, specifiers }: ImportDeclaration): Binding[] {
  const from = source.value;
  if (specifiers.length === 0) return [{ from, imported: "*" }];
  return specifiers
    .filter((specifier) => !isTypeOnly(specifier))
    .map((specifier) => {
      const local = specifier.local.name;
      if (specifier.type !== "ImportSpecifier") {
        return { local, from, imported: specifier.type === "ImportDefaultSpecifier" ? "default" : "*" };
      }
      const { imported } = specifier;
      return { local, from, imported: imported.type === "Identifier" ? imported.name : imported.value };
    });
}

function definitionOfBinding({ local, from, imported }: Binding): Definition {
  return { declares: local ? [local] : [], mentions: [], digest: JSON.stringify([local, from, imported]) };
}

function definitionOfHelper(statement: Statement): Definition {
  return { declares: namesDeclaredBy(statement), mentions: mentionsIn(statement), digest: digestOf(statement) };
}

export function namesDeclaredBy(written: Statement): string[] {
  const statement = withoutExport(written);
  const targets = statement.type === "VariableDeclaration" ? statement.declarations.map(({ id }) => id) : [];
  const own = "id" in statement && statement.id ? [statement.id] : [];
  return [...targets, ...own].flatMap(mentionsIn);
}

/** Every variable that a node names, those that it declares itself included. */
export function mentionsIn(node: Node): string[] {
  return visitsIn(node).flatMap((visit) => variableOf(visit) ?? []);
}

function usesReader(definitions: readonly Definition[]): (mentions: readonly string[]) => string {
  const byName = new Map<string, Definition[]>();
  for (const definition of definitions) for (const name of definition.declares) append(byName, name, definition);
  const shared = definitions.filter(({ declares }) => declares.length === 0);
  const known = new Map<string, string>();
  return (mentions) => {
    const key = [...new Set(mentions)].filter((name) => byName.has(name)).join();
    if (!known.has(key)) {
      const used = new Set([...shared, ...mentions.flatMap((name) => byName.get(name) ?? [])]);
      // A Set's iteration reaches what is added to it.
      for (const { mentions } of used)
        for (const name of mentions) for (const next of byName.get(name) ?? []) used.add(next);
      known.set(key, hashOf(sorted([...used].map(({ digest }) => digest)).join("\n")));
    }
    return known.get(key) ?? "";
  };
}
