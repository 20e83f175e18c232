// Makes a test file tell vise what it does. Every runner loads the file, so none needs a hook. Lines keep their numbers.

import type { ArrowFunctionExpression, Function as FunctionNode, Node, Program } from "@babel/types";
import { isTypeScript } from "../../../coverage/file-kinds.js";
import { isFunction, programIfValid, type Visit, variableOf, visitsOf } from "../../../coverage/outline/syntax.js";
import { Insertions } from "../insertions.js";
import { GLOBAL, type Site } from "../protocol.js";
import { nameOf } from "../source/declarations.js";
import { namesBoundBy } from "./callbacks.js";
import { SiteList } from "./sites.js";
import { type CallKind, type CallNode, isCall, isPoll, namesIn, specifierOf, Vocabulary } from "./vocabulary.js";

export interface TestSource {
  path: string;
  text: string;
  /** Names its table of sites. */
  key: string;
  /** False for a helper or a setup file. */
  isTest: boolean;
  /** The project's file that an import means, if it is one. */
  fileOf(specifier: string): string | undefined;
  /** What to write in place of a specifier, where its file has moved. */
  respell(specifier: string): string | undefined;
}

export interface InstrumentedTest {
  code: string;
  sites: Site[];
  /** The function at each site that is one. */
  functions: Map<number, FunctionNode>;
}

const STATEMENT = /^((Expression|Return|If|For\w*|While|DoWhile|Switch|Try)Statement|VariableDeclaration)$/;
const TAKES_SPECIFIER =
  /^(require|import|resolve|(do|un|unstable_)?[mM]ock(Module)?|(require|import)(Actual|Mock)|esmock|proxyquire)$/;
const LIST_METHOD = /^(map|flatMap|filter|forEach|find(Last)?(Index)?|some|every|reduce(Right)?|sort|toSorted)$/;
const LIST = /^(BlockStatement|Program|SwitchCase|StaticBlock)$/;
const REST = `${GLOBAL}_rest`;

/** Undefined where it does not parse, which is the runner's to report. */
export function instrumentTest(source: TestSource): InstrumentedTest | undefined {
  const program = programIfValid(source.path, source.text);
  return program && new Instrumenter(source, program).run();
}

class Instrumenter {
  readonly #insertions = new Insertions();
  readonly #visits: Visit[];
  readonly #words: Vocabulary;
  readonly #sites: SiteList;
  readonly #functions = new Map<number, FunctionNode>();
  /** The nodes that hold an `await` or a `yield` of the function around them. */
  readonly #suspending = new Set<Node>();
  /** The functions that the runner calls, and the names that are handed to other code. */
  readonly #bodies = new Map<Node | undefined, CallKind>();
  readonly #handedOn = new Set<string>();

  constructor(
    readonly source: TestSource,
    readonly program: Program,
  ) {
    this.#visits = visitsOf(program);
    this.#words = new Vocabulary(program, this.#visits, (specifier) => source.fileOf(specifier) !== undefined);
    this.#sites = new SiteList(source.key, source.text);
    for (const visit of this.#visits) {
      const { node, parent, owner } = visit;
      const name = variableOf(visit);
      const isNamedHere = Object(parent).id === node || Object(parent).callee === node || Object(parent).left === node;
      if (name !== undefined && !isNamedHere && !parent.type.startsWith("Export")) this.#handedOn.add(name);
      if (node.type !== "AwaitExpression" && node.type !== "YieldExpression") continue;
      for (let at = visit.above; at && at.node !== owner; at = at.above) this.#suspending.add(at.node);
    }
  }

  run(): InstrumentedTest {
    this.#file();
    for (const visit of this.#visits) {
      const { node, parent } = visit;
      if (node.type === "StringLiteral") this.#specifier(visit);
      // In code without semicolons, a parenthesis at the start of a statement would continue the one before.
      if (node.type === "ExpressionStatement" && LIST.test(parent.type)) this.#insertions.insert(node.start, ";");
      if (STATEMENT.test(node.type) && parent.type === "BlockStatement") this.#step(visit);
      if (isCall(parent) && parent.arguments.some((each) => each === node)) this.#asserted(visit, parent);
      if (node.type === "AwaitExpression") this.#awaited(visit);
      if (isCall(node)) this.#call(visit, node);
      if (isFunction(node)) this.#function(visit, node);
    }
    return { code: this.#insertions.applyTo(this.source.text), sites: this.#sites.all, functions: this.#functions };
  }

  #file(): void {
    const { body, directives } = this.program;
    const { path, text, isTest } = this.source;
    const first = directives[0] ?? body[0];
    if (!first) return;
    // After any comment that a runner reads its settings from.
    if (isTypeScript(path)) this.#insertions.insert(first.start, "// @ts-nocheck\n");
    const id = this.#sites.add({ node: first }, { name: path });
    const start = directives.at(-1)?.end ?? first.start;
    if (isTest) this.#insertions.insert(start, `;${GLOBAL}.enter(${id},globalThis);`);
    if (isTest) this.#insertions.insert(text.length, `\n;${GLOBAL}.leave(${id});\n`);

    // An import that only types use is dropped by the compiler, and must stay unused.
    const used = new Set(this.#visits.map(variableOf));
    for (const statement of body) {
      const file = statement.type === "ImportDeclaration" && this.source.fileOf(statement.source.value);
      if (statement.type !== "ImportDeclaration" || !file || statement.importKind === "type") continue;
      for (const specifier of statement.specifiers.filter(({ local }) => used.has(local.name))) {
        const { name, value } = Object(Object(specifier).imported ?? { name: "default" });
        const exports =
          specifier.type === "ImportNamespaceSpecifier"
            ? specifier.local.name
            : `{get ${JSON.stringify(name ?? value)}(){return ${specifier.local.name}}}`;
        this.#insertions.insert(statement.end, `;${GLOBAL}.imported(${JSON.stringify(file)},${exports});`);
      }
    }
  }

  #specifier({ node, parent }: Visit): void {
    const isImported =
      Object(parent).source === node ||
      (isCall(parent) && parent.arguments[0] === node && TAKES_SPECIFIER.test(namesIn(parent).at(-1) ?? ""));
    const moved = isImported && this.source.respell(Object(node).value);
    if (moved) this.#insertions.replace(node, JSON.stringify(moved));
  }

  #step(visit: Visit): void {
    const role = this.#bodies.get(visit.owner);
    if (role === "test" || role === "hook")
      this.#insertions.insert(visit.node.start, `;${GLOBAL}.step(${this.#site(visit)});`);
  }

  /** A call's result is observed where it is made. */
  #asserted(visit: Visit, call: CallNode): void {
    const { node } = visit;
    const isExpectation = /^(Object|Array)Expression$/.test(node.type) && call.arguments[0] !== node;
    const isConstant = /(?<!Template)Literal$|^(Spread|JSX|Class)/.test(node.type) || isFunction(node) || isExpectation;
    const isObserved = node.type === "AwaitExpression" || (isCall(node) && this.#words.kindOf(node) !== "tools");
    // The matcher of `expect(actual).toBe(expected)` is given what the test wrote, or what is observed already.
    const isMatcher =
      namesIn(call)[0] === "expect" &&
      namesIn(call).length > 1 &&
      call.callee.type === "MemberExpression" &&
      isCall(ownerOf(call.callee));
    if (
      this.#words.kindOf(call) !== "assertion" ||
      isConstant ||
      isObserved ||
      isMatcher ||
      this.#words.isNamespace(node)
    )
      return;
    this.#insertions.wrap(node, `${GLOBAL}.value(${this.#site(visit)},`, ")");
  }

  #awaited(visit: Visit): void {
    const { argument } = Object(visit.node);
    const kind = isCall(argument) ? this.#words.kindOf(argument) : "other";
    const file = this.source.fileOf(specifierOf(argument) ?? "");
    if (file) this.#insertions.wrap(visit.node, `${GLOBAL}.imported(${JSON.stringify(file)},`, ")");
    const isObserved = kind === "library" || kind === "other" || namesIn(argument)[0] === "Promise";
    const id = this.#site(visit, { ...(!isObserved && { isUnobserved: true }) });
    this.#insertions.wrap(visit.node, `${GLOBAL}.awaited(${id},`, ")");
  }

  #call(visit: Visit, call: CallNode): void {
    const kind = this.#words.kindOf(call);
    const names = namesIn(call);
    if (kind === "group" || kind === "test" || kind === "hook") {
      for (const argument of call.arguments) this.#bodies.set(argument, kind);
      const isTable = names.some((name) => /^(each|for)$/.test(name));
      const id = this.#sites.add(visit, { name: names.join("."), ...(isTable && { label: "table" }) });
      return this.#wrapArguments(call, `...${GLOBAL}.${kind}(${id},[`, "])");
    }
    const { parent } = visit;
    const file =
      call.type === "CallExpression" && call.callee.type !== "Import" && this.source.fileOf(specifierOf(call) ?? "");
    if (file) return this.#insertions.wrap(call, `(${GLOBAL}.imported(${JSON.stringify(file)},`, "))");
    // Parentheses would end an optional chain early.
    const isInChain =
      parent.type.startsWith("Optional") &&
      (Object(parent).object === call || Object(parent).callee === call) &&
      call.type === "OptionalCallExpression";
    const makesMock = kind === "tools" && names.some((name) => /^(fn|spyOn|mocked|spy|stub|fake|method)$/.test(name));
    if (isInChain || kind === "assertion" || (kind === "tools" && !makesMock)) return;

    const label = nameOf({ node: outermostOf(visit).node, parent: outermostOf(visit).parent });
    const { callee } = call;
    const member = /MemberExpression$/.test(callee.type) ? Object(callee) : undefined;
    const isFollowed =
      kind === "other" &&
      call.type !== "OptionalCallExpression" &&
      member?.object.type !== "Super" &&
      member?.property.type !== "PrivateName";
    if (!isFollowed) {
      // The middle of a library's chain, as in `request(app).get("/")`, is nothing yet.
      const isUnobserved = kind === "tools" || Object(parent).object === call;
      const isSpy = names.some((name) => /^(spyOn|stub|spy|method)$/.test(name));
      const id = this.#site(visit, { ...(label && !isSpy && { label }), ...(isUnobserved && { isUnobserved }) });
      return this.#insertions.wrap(call, `(${GLOBAL}.returned(${id},`, "))");
    }

    const receiver = member && !this.#words.isNamespace(member.object) ? this.#sites.codeOf(member.object) : undefined;
    const id = this.#site(visit, { ...((member ? receiver : label) && { label: member ? receiver : label }) });
    this.#insertions.wrap(
      call,
      this.#suspending.has(call) ? `(${GLOBAL}.returned(${id},` : `(${GLOBAL}.call(${id},()=>`,
      "))",
    );
    const method =
      member && `,${JSON.stringify(member.computed ? String(member.property.value ?? "") : member.property.name)}`;
    this.#insertions.wrap(member?.object ?? callee, `(${GLOBAL}.callee(${id},`, `${method ?? ""}))`);
    this.#wrapArguments(call, `...${GLOBAL}.args(${id},[`, call.type === "NewExpression" ? "],true)" : "])");
  }

  #wrapArguments(call: CallNode, before: string, after: string): void {
    const [first] = call.arguments;
    const end = (call.end ?? 0) - 1;
    if (first) this.#insertions.wrap({ start: Number(first.extra?.parenStart ?? first.start), end }, before, after);
    // `new Queue` has no parentheses.
    else if (this.source.text[end] === ")" && call.callee.end !== end) this.#insertions.insert(end, before + after);
  }

  #function(visit: Visit, node: FunctionNode): void {
    const name = nameOf(visit);
    const { parent } = visit;
    const isVariable = node.type === "FunctionDeclaration" || parent.type === "VariableDeclarator";
    const isMacro = isCall(parent) && namesIn(parent).at(-1) === "macro";
    if (isMacro) this.#bodies.set(node, "test");
    const isCalledByTest = (isVariable && !this.#handedOn.has(name ?? "")) || Object(parent).callee === node;
    const isSetting =
      isCall(parent) && /^(mock|doMock|hoisted|extend|unstable_mockModule|Promise)$/.test(namesIn(parent).at(-1) ?? "");
    const isAccessor = Object(node).kind === "get" || Object(node).kind === "constructor";
    if (this.#bodies.has(node) || isCalledByTest || isSetting || isAccessor || this.#isFixture(visit)) return;

    const owner = isCall(parent) ? namesIn(parent).at(-1) : undefined;
    const event =
      isCall(parent) && parent.arguments[0]?.type === "StringLiteral" ? JSON.stringify(parent.arguments[0].value) : "";
    const rendersPage =
      /^[A-Z]/.test(name ?? "") ||
      /<[A-Za-z>]|\buse[A-Z]\w*\(/.test(this.source.text.slice(node.start ?? 0, node.end ?? 0));
    const id = this.#site(visit, {
      name: name ?? (owner ? `the function given to ${owner}(${event})` : "a function"),
      ...((rendersPage || (isCall(parent) && isPoll(parent))) && { isPolled: true }),
    });
    this.#functions.set(this.#sites.all.length - 1, node);
    // Each call of such a callback is given the whole list too.
    const isOfList = LIST_METHOD.test(owner ?? "");
    const given = isOfList
      ? `[${parametersOf(node)}]`
      : node.type === "ArrowFunctionExpression"
        ? this.#argumentsOf(node)
        : "arguments";
    const report = `${GLOBAL}.called(${id},${given})`;
    const { body } = node;
    if (body.type === "BlockStatement")
      this.#insertions.insert(body.directives.at(-1)?.end ?? (body.start ?? 0) + 1, `;${report};`);
    else this.#insertions.wrap(body, `(${report},`, ")");
  }

  /** Vitest reads the parameters of a fixture from its source. */
  #isFixture({ above }: Visit): boolean {
    const call = [above?.above?.parent, above?.above?.above?.parent].find((node) => node && isCall(node));
    return call !== undefined && namesIn(call).at(-1) === "extend";
  }

  /** An arrow function has no `arguments`, so it is given a parameter for those that it does not name. */
  #argumentsOf(node: ArrowFunctionExpression): string {
    const named = parametersOf(node);
    const last = node.params.at(-1);
    if (last?.type === "RestElement") return `[${named}]`;
    const { text } = this.source;
    const isBare = last && /^\s*=>/.test(text.slice(last.end ?? 0, node.body.start ?? 0));
    if (isBare) this.#insertions.wrap(last, "(", `,...${REST})`);
    else if (!last)
      this.#insertions.insert(text.indexOf("(", node.typeParameters?.end ?? node.start ?? 0) + 1, `...${REST}`);
    else {
      const comma = /^\s*,/.exec(text.slice(last.end ?? 0, node.body.start ?? 0))?.[0].length;
      this.#insertions.insert((last.end ?? 0) + (comma ?? 0), `${comma ? "" : ","}...${REST}`);
    }
    return `[${named}],${REST}`;
  }

  #site(visit: Visit, more: Partial<Site> = {}): string {
    let [test, isPolled]: [Node | undefined, boolean] = [undefined, false];
    for (let at = visit.above; at && !test; at = at.above) {
      if (this.#bodies.has(at.node)) test = at.node;
      isPolled ||= isFunction(at.node) && isCall(at.parent) && isPoll(at.parent);
    }
    return this.#sites.add(visit, { ...(isPolled && { isPolled }), ...more }, test);
  }
}

/** An expression for each parameter. One that is taken apart is put together from the names that it binds. */
function parametersOf({ params }: FunctionNode): string[] {
  return params.flatMap((parameter) => {
    const names = namesBoundBy(parameter).join();
    if (names === "this") return [];
    if (parameter.type === "RestElement")
      return parameter.argument.type === "Identifier" ? `...${names}` : `{${names}}`;
    return parameter.type === "Identifier" || Object(parameter).left?.type === "Identifier" ? names : `{${names}}`;
  });
}

/** What a chain of properties is read from. */
function ownerOf(node: Node): Node {
  return node.type === "MemberExpression" ? ownerOf(node.object) : node;
}

/** The end of the chain that a call is a part of. */
function outermostOf(visit: Visit): Visit {
  const { node, parent, above } = visit;
  const goesOn = Object(parent).object === node || Object(parent).callee === node || parent.type.startsWith("TS");
  return goesOn && above ? outermostOf(above) : visit;
}
