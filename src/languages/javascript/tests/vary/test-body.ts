// One test's text, and the declarations around it that it uses.

import type { CallExpression, Function as FunctionNode, Node, Program } from "@babel/types";
import { isFunction, programIfValid, type Visit, variableOf, visitsOf } from "../../../../coverage/outline/syntax.js";
import { loadedBy } from "../../source/outline.js";
import { namesBoundBy, Scopes, type Variable } from "../../source/scopes.js";
import { isCall, namesIn, Vocabulary } from "../instrument/vocabulary.js";

export interface TestBody {
  /** The statement that declares the test. */
  statement: Visit;
  call: CallExpression;
  code: FunctionNode;
  /** The statements of its function. */
  steps: Visit[];
  /** The constants and functions outside it that it uses, in the order of the file. A variation has copies of them. */
  fixtures: Visit[];
}

export class TestFile {
  readonly visits: Visit[];
  readonly words: Vocabulary;
  readonly scopes: Scopes;
  /** By the line on which each is declared. One inside another test cannot run on its own, and is left out. */
  readonly tests = new Map<number, TestBody>();
  /** The statement of each constant and function that is declared outside the tests. */
  readonly #fixtures = new Map<Variable | undefined, Visit>();
  readonly #indexes: Map<Visit, number>;

  static of(path: string, text: string, isProjects: (specifier: string) => boolean): TestFile | undefined {
    const program = programIfValid(path, text);
    return program && new TestFile(text, program, isProjects);
  }

  private constructor(
    readonly text: string,
    program: Program,
    isProjects: (specifier: string) => boolean,
  ) {
    this.visits = visitsOf(program);
    this.#indexes = new Map(this.visits.map((visit, at) => [visit, at]));
    this.words = new Vocabulary(program, this.visits, isProjects);
    this.scopes = new Scopes(this.visits);
    const outside = this.visits.filter((visit) => !this.#isInTest(visit));
    for (const visit of outside) this.#noteFixture(visit);
    for (const visit of outside) this.#noteTest(visit);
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

  #isInTest({ above }: Visit): boolean {
    for (let at = above; at; at = at.above)
      if (isFunction(at.node) && !(isCall(at.parent) && this.words.kindOf(at.parent) === "group")) return true;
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
      (loadedBy(part) === undefined && /^(Object|JSON|Buffer|Date|Map|Set)$/.test(namesIn(part)[0] ?? ""));
    if (node.type !== "FunctionDeclaration" && !(isConstant && this.inside(visit).every(isCopied))) return;
    const names = isConstant ? node.declarations.flatMap(({ id }) => namesBoundBy(id)) : namesBoundBy(Object(node).id);
    for (const name of names) this.#fixtures.set(this.scopes.variableAt(visit, name), visit);
  }

  #noteTest({ node: call, above: statement }: Visit): void {
    if (call.type !== "CallExpression" || statement?.node.type !== "ExpressionStatement") return;
    const code = call.arguments.find((each) => isFunction(each));
    if (!code || code === call.arguments[0] || this.words.kindOf(call) !== "test") return;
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
    this.tests.set(call.loc?.start.line ?? 0, { statement, call, code, steps, fixtures: ordered });
  }
}
