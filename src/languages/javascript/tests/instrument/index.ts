// Makes a test file tell vise what it does. Every runner loads the file, so none needs a hook.

import type { Function as FunctionNode, ImportDeclaration, Node } from "@babel/types";
import { isTypeScript } from "../../../../coverage/file-kinds.js";
import { isFunction, programIfValid, type Visit, variableOf } from "../../../../coverage/outline/syntax.js";
import { append } from "../../../../util/lists.js";
import { GLOBAL, type Site } from "../../protocol.js";
import { Scopes } from "../../source/scopes.js";
import { isNamedValue, placeOfValue } from "../named-values.js";
import { CallRewriter } from "./calls.js";
import { FunctionRewriter } from "./functions.js";
import { Rewriting, type TestSource } from "./rewriting.js";
import { isCall, namesIn } from "./vocabulary.js";

export interface InstrumentedTest {
  code: string;
  sites: Site[];
  functions: Map<number, FunctionNode>;
}

const STEP = /^((Expression|Return|If|For\w*|While|DoWhile|Switch|Try)Statement|VariableDeclaration)$/;
const LIST = /^(BlockStatement|Program|SwitchCase|StaticBlock)$/;
const TAKES_SPECIFIER =
  /^(require|import|resolve|(do|un|unstable_)?[mM]ock(Module)?|(require|import)(Actual|Mock)|esmock|proxyquire)$/;

/** Undefined where it does not parse, which is the runner's to report. */
export function instrumentTest(source: TestSource): InstrumentedTest | undefined {
  const program = programIfValid(source.path, source.text);
  if (!program) return undefined;
  const file = new Rewriting(source, program);
  const [calls, functions] = [new CallRewriter(file), new FunctionRewriter(file)];
  const named = namedValuesByStatement(file);
  markFile(file);
  for (const visit of file.visits) {
    const { node, parent } = visit;
    if (node.type === "ImportDeclaration") reportImports(file, node);
    if (node.type === "StringLiteral") followMove(file, visit, node.value);
    if (isStep(visit)) markStatement(file, visit, named.get(node) ?? []);
    if (isCall(parent) && parent.arguments.some((each) => each === node)) calls.argument(visit, parent);
    if (node.type === "AwaitExpression") calls.await(visit, node);
    if (isCall(node)) calls.call(visit, node);
    if (isFunction(node)) functions.rewrite(visit, node);
  }
  return { code: file.insertions.applyTo(source.text), sites: file.sites.all, functions: file.functions };
}

function markFile({ program, source, insertions, sites }: Rewriting): void {
  const { body, directives } = program;
  const first = directives[0] ?? body[0];
  if (!first) return;
  // After any comment that a runner reads its settings from.
  if (isTypeScript(source.path)) insertions.insert(first.start, "// @ts-nocheck\n");
  if (!source.isTest) return;
  const id = sites.add({ node: first }, { name: source.path });
  insertions.insert(directives.at(-1)?.end ?? first.start, `;${GLOBAL}.enter(${id},globalThis);`);
  insertions.insert(source.text.length, `\n;${GLOBAL}.leave(${id});\n`);
}

/** Where there are no semicolons, a parenthesis put at the start of a statement would continue the one before. */
function markStatement(file: Rewriting, visit: Visit, named: readonly Node[]): void {
  const { key, text } = file.source;
  const role = file.bodies.get(visit.owner);
  const isOwnStep = (role === "test" || role === "hook") && visit.parent.type === "BlockStatement";
  const notes = named.map((node) => {
    const code = text.slice(node.start ?? 0, node.end ?? 0);
    return code.includes("\n") ? "" : `${GLOBAL}.named("${placeOfValue(key, node)}",()=>${code});`;
  });
  file.insertions.insert(
    visit.node.start,
    `;${isOwnStep ? `${GLOBAL}.step(${file.site(visit)});` : ""}${notes.join("")}`,
  );
}

function isStep({ node, parent }: Visit): boolean {
  return STEP.test(node.type) && LIST.test(parent.type);
}

/** A variable that the statement itself declares has no value before it, and a mock's factory may not name it there. */
function namedValuesByStatement({ source, visits }: Rewriting): Map<Node, Node[]> {
  const named = new Map<Node, Node[]>();
  const scopes = new Scopes(source.isTest ? visits : []);
  for (const visit of source.isTest ? visits.filter(isNamedValue) : []) {
    let statement: Visit | undefined = visit;
    while (statement && !isStep(statement)) statement = statement.above;
    const [root = ""] = namesIn(visit.node);
    if (statement?.owner && scopes.variableAt(visit, root) === scopes.variableAt(statement, root))
      append(named, statement.node, visit.node);
  }
  return named;
}

function reportImports({ source, visits, insertions }: Rewriting, statement: ImportDeclaration): void {
  const module = source.fileOf(statement.source.value);
  for (const specifier of module ? statement.specifiers : []) {
    const { name: local } = specifier.local;
    // An import that only types use is dropped by the compiler, and must stay unused.
    if (!visits.some((visit) => variableOf(visit) === local)) continue;
    const imported = specifier.type === "ImportSpecifier" ? Object(specifier.imported) : { name: "default" };
    const getter = `{get ${JSON.stringify(imported.name ?? imported.value)}(){return ${local}}}`;
    const exports = specifier.type === "ImportNamespaceSpecifier" ? local : getter;
    insertions.insert(statement.end, `;${GLOBAL}.imported(${JSON.stringify(module)},${exports});`);
  }
}

function followMove({ source, insertions }: Rewriting, { node, parent }: Visit, specifier: string): void {
  const isLoaded = isCall(parent) && parent.arguments[0] === node && TAKES_SPECIFIER.test(namesIn(parent).at(-1) ?? "");
  const moved = (isLoaded || Object(parent).source === node) && source.respell(specifier);
  if (moved) insertions.replace(node, JSON.stringify(moved));
}
