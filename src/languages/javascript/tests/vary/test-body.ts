// One test's text, and the declarations around it that it uses.

import type { CallExpression, Function as FunctionNode, Node, Program } from "@babel/types";
import { isFunction, programIfValid, type Visit, variableOf, visitsOf } from "../../../../coverage/outline/syntax.js";
import { append } from "../../../../util/lists.js";
import type { PlainData } from "../../protocol.js";
import { loadedBy } from "../../source/outline.js";
import { namesBoundBy, Scopes, type Variable } from "../../source/scopes.js";
import { keyNameOf } from "../../source/tokens.js";
import { isCall, namesIn, Vocabulary } from "../instrument/vocabulary.js";

const MAKES_DATA =
  /^(Object|JSON|Buffer|Date|Map|Set|URL|path|fileURLToPath|require\.resolve|(fs\.)?readFileSync)(\.|$)/;

export interface TestBody {
  /** The statement that declares the test. */
  statement: Visit;
  call: CallExpression;
  code: FunctionNode;
  /** The statements of its function. */
  steps: Visit[];
  /** The constants and functions outside it that it uses, in the order of the file. A variation has copies of them. */
  fixtures: Visit[];
  /** The statements by which the hooks before it set its variables. A variation that edits one runs it again. */
  setUp: Visit[];
  subtests: Subtest[];
}

/** As in `await t.test("title", () => {})`, where `t` is the controller. */
interface Subtest {
  call: CallExpression;
  code: FunctionNode;
  controller: Node;
}

export class TestFile {
  readonly visits: Visit[];
  readonly words: Vocabulary;
  readonly scopes: Scopes;
  /** By the line on which each is declared. One inside another test cannot run on its own, and is a part of that. */
  readonly tests = new Map<number, TestBody>();
  /** The statement of each constant and function that is declared outside the tests. */
  readonly #fixtures = new Map<Variable | undefined, Visit>();
  readonly #indexes: Map<Visit, number>;
  readonly #byRole = new Map<string, Node[]>();
  /** The statements of the hooks that run before each test, with the group or file that they serve. */
  readonly #setUp: { group: Node | undefined; step: Visit }[] = [];

  static of(
    path: string,
    text: string,
    isProjects: (specifier: string) => boolean,
    valueAt: TestFile["valueAt"],
  ): TestFile | undefined {
    const program = programIfValid(path, text);
    return program && new TestFile(path, text, program, isProjects, valueAt);
  }

  private constructor(
    readonly path: string,
    readonly text: string,
    program: Program,
    isProjects: (specifier: string) => boolean,
    /** What a run saw of a named value. */
    readonly valueAt: (node: Node) => PlainData | undefined,
  ) {
    this.visits = visitsOf(program);
    this.#indexes = new Map(this.visits.map((visit, at) => [visit, at]));
    this.words = new Vocabulary(program, this.visits, isProjects);
    this.scopes = new Scopes(this.visits);
    const outside = this.visits.filter((visit) => !this.#isInTest(visit));
    for (const visit of outside) this.#noteFixture(visit);
    for (const visit of outside) this.#noteHook(visit);
    for (const visit of outside) this.#noteTest(visit);
    for (const visit of this.visits) append(this.#byRole, this.roleOf(visit) ?? "", visit.node);
  }

  /** Such as `.title` for a property's value, and `add 0` for the first argument of `add`. */
  roleOf({ node, parent, above }: Visit): string | undefined {
    if (parent.type === "ObjectProperty") return parent.value === node ? `.${keyNameOf(parent)}` : undefined;
    if (parent.type === "JSXAttribute") return `<${this.textOf(parent.name)}`;
    if (parent.type === "VariableDeclarator") return `${this.textOf(parent.id)} =`;
    if (parent.type === "ArrayExpression") {
      const before = parent.elements[parent.elements.indexOf(node as never) - 1];
      return above && `${this.roleOf(above)} after ${before?.type === "StringLiteral" ? before.value : ""}`;
    }
    const at = isCall(parent) ? parent.arguments.indexOf(node as never) : -1;
    const [first] = at > 0 ? Object(parent).arguments : [];
    return at < 0 ? undefined : `${namesIn(parent).at(-1)} ${first?.value ?? ""} ${at}`;
  }

  withRole(role: string): readonly Node[] {
    return this.#byRole.get(role) ?? [];
  }

  textOf({ start, end }: Pick<Node, "start" | "end">): string {
    return this.text.slice(start ?? 0, end ?? 0);
  }

  /** The visit itself, and all that it holds. */
  inside(visit: Visit): Visit[] {
    const first = this.#indexes.get(visit) ?? 0;
    let end = first + 1;
    while ((this.visits[end]?.node.start ?? Infinity) < (visit.node.end ?? 0)) end++;
    return this.visits.slice(first, end);
  }

  isAssertion(node: Node): boolean {
    const inner: Node | undefined = Object(node).expression ?? Object(node).argument ?? Object(node).object;
    if (isCall(node)) return this.words.kindOf(node) === "assertion" || namesIn(node).includes("should");
    return inner !== undefined && Object(inner) === inner && this.isAssertion(inner);
  }

  /** Tests are also declared in a wrapper that is called at once, in a loop's callback, and in a project's own groups. */
  #isInTest({ above }: Visit): boolean {
    const isGroup = (call: Node): boolean => isCall(call) && !/^(test|hook)$/.test(this.words.kindOf(call));
    for (let at = above; at; at = at.above) if (isFunction(at.node) && !isGroup(at.parent)) return true;
    return false;
  }

  #noteFixture(visit: Visit): void {
    const { node, parent } = visit;
    if (!/^(Program|BlockStatement)$/.test(parent.type)) return;
    const isConstant = node.type === "VariableDeclaration" && node.kind === "const";
    // A copy of what a call made, such as a server or a mock, would not be the one that the hooks look after.
    const isCopied = ({ node: part, owner }: Visit): boolean =>
      owner !== visit.owner ||
      !(isCall(part) || part.type === "AwaitExpression") ||
      (loadedBy(part) === undefined && MAKES_DATA.test(namesIn(part).join(".")));
    if (node.type !== "FunctionDeclaration" && !(isConstant && this.inside(visit).every(isCopied))) return;
    const names = isConstant ? node.declarations.flatMap(({ id }) => namesBoundBy(id)) : namesBoundBy(Object(node).id);
    for (const name of names) this.#fixtures.set(this.scopes.variableAt(visit, name), visit);
  }

  #noteHook({ node: call, above: statement, owner: group }: Visit): void {
    const [code] = isCall(call) && namesIn(call).at(-1) === "beforeEach" ? call.arguments : [];
    if (!statement || !code || !isFunction(code)) return;
    for (const step of this.inside(statement)) {
      const { expression } = Object(step.node);
      if (step.parent !== code.body || expression?.type !== "AssignmentExpression") continue;
      // What the hook declares for itself cannot be seen from a test.
      const isShared = (visit: Visit): boolean => {
        const name = variableOf(visit) ?? "";
        const variable = this.scopes.variableAt(step, name);
        return variable === this.scopes.variableAt(statement, name);
      };
      if (this.inside(step).every(isShared)) this.#setUp.push({ group, step });
    }
  }

  #noteTest({ node: call, above }: Visit): void {
    const statement = /^(Await|Unary)Expression$/.test(above?.node.type ?? "") ? above?.above : above;
    if (call.type !== "CallExpression" || statement?.node.type !== "ExpressionStatement") return;
    const code = call.arguments.find((each) => isFunction(each));
    if (!code || code === call.arguments[0] || this.words.kindOf(call) !== "test") return;
    const inner = this.inside(statement).filter(
      ({ node }) => node !== call && isCall(node) && this.words.kindOf(node) === "test",
    );
    const subtests = inner.flatMap((visit) => subtestAt(visit) ?? []);
    if (subtests.length < inner.length) return;
    const steps = this.inside(statement).filter(
      ({ parent }) => parent === code.body && parent.type === "BlockStatement",
    );
    const fixtures = new Set([statement]);
    // The set grows while it is walked.
    for (const user of fixtures) {
      for (const visit of this.inside(user)) {
        const fixture = this.#fixtures.get(this.scopes.variableAt(visit, variableOf(visit) ?? ""));
        if (fixture) fixtures.add(fixture);
      }
    }
    const ordered = [...fixtures].slice(1).sort((a, b) => (a.node.start ?? 0) - (b.node.start ?? 0));
    const setUp = this.#setUp
      .filter(({ group }) => !group || ((group.start ?? 0) < (call.start ?? 0) && (call.end ?? 0) < (group.end ?? 0)))
      .map(({ step }) => step)
      .filter((step) => steps.length > 0 && (code.async || !/\bawait\b/.test(this.textOf(step.node))));
    this.tests.set(call.loc?.start.line ?? 0, { statement, call, code, steps, fixtures: ordered, setUp, subtests });
  }
}

/** Undefined for one that ends in another way than by returning, and so cannot run as a part of its parent. */
function subtestAt({ node: call, parent }: Visit): Subtest | undefined {
  if (call.type !== "CallExpression" || call.callee.type !== "MemberExpression") return undefined;
  const code = call.arguments.find((each) => isFunction(each));
  return code && code.params.length <= 1 && parent.type === "AwaitExpression"
    ? { call, code, controller: call.callee.object }
    : undefined;
}
