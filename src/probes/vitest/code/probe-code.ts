// The code of a test file that decides what one probe observes, and its hash.

import type { CallExpression, Node } from "@babel/types";
import { isFunction, type Visit } from "../../../coverage/outline/syntax.js";
import type { Variable } from "../../../languages/javascript/source/scopes.js";
import { hashOf } from "../../../util/hash.js";
import { canonicalText, withoutTypes } from "./canonical-text.js";
import type { Position, TestSource } from "./test-source.js";

export interface Site {
  /** The calls in this file that led to the probe, the innermost first. */
  calls: readonly Position[];
  /** The first of them is the call of `probe` itself. */
  isBlock: boolean;
  /** Which case of `probe.each` it is. */
  row?: { index: number; count: number } | undefined;
  /** The name of its test, to find it by where no call is known. */
  title: string;
}

const LOOP = /^(For\w*|While|DoWhile)Statement$/;
const EFFECTS = /^((Optional)?Call|New|Assignment|Update|Await|TaggedTemplate)Expression$/;

export function codeHash(source: TestSource, site: Site): string {
  return new ProbeCode(source).hashOf(site);
}

class ProbeCode {
  /** A Set's iteration reaches what is added to it. */
  readonly #parts = new Set<Node>();
  readonly #numbers = new Map<Variable, number>();
  /** Helpers of other files through which this probe was declared. Their other calls declare other probes. */
  readonly #declarers = new Set<Variable | undefined>();

  constructor(readonly source: TestSource) {}

  hashOf({ calls, isBlock, row, title }: Site): string {
    const places = calls.map((position) => this.source.at(position));
    const units = places.length > 0 ? places.map((place) => place && unitAround(place)) : [this.#bodyOfTest(title)];
    for (const [index, unit] of units.entries()) {
      const call = unit && callOf(unit.node);
      // Too much is better than too little.
      if (!unit) this.#add(...this.source.statements);
      else if (index === 0 && isBlock && call) this.#addBlock(call, row);
      else this.#add(unit.node);
      const callee = call && this.source.variableOf(this.source.visitOf(rootOf(call)));
      if (callee && !isBlock && !this.#isAssertion(call)) this.#declarers.add(callee);
      for (let at = unit; at; at = at.above) this.#addSurroundings(at);
    }
    const texts: string[] = [];
    for (const part of this.#parts) texts.push(canonicalText(part, (node) => this.#spell(node)));
    return hashOf(texts.join("\n"));
  }

  #add(...nodes: (Node | null | undefined)[]): void {
    for (const node of nodes) if (node && this.source.visitOf(node)) this.#parts.add(node);
  }

  /** A variable is known by the order in which it is met, and brings in what defines it. */
  #spell(node: Node): "omitted" | number | undefined {
    const visit = this.source.visitOf(node);
    if (!visit) return "omitted";
    const variable = this.source.variableOf(visit);
    if (!variable) return undefined;
    if (!this.#numbers.has(variable)) {
      this.#numbers.set(variable, this.#numbers.size);
      this.#add(...this.source.definitionsOf(variable));
    }
    return this.#numbers.get(variable);
  }

  /** Its name is in its id and its options have a hash of their own. Another row of its table is another probe's. */
  #addBlock(call: CallExpression, row: Site["row"]): void {
    this.#add(call.arguments.at(-1));
    const [table] = row && call.callee.type === "CallExpression" ? call.callee.arguments : [];
    const rows = table && this.#literalList(table);
    this.#add(rows && rows.length === row?.count ? rows[row.index] : table);
  }

  #literalList(written: Node): (Node | null)[] | undefined {
    const node = withoutTypes(written);
    if (node.type === "ArrayExpression")
      return node.elements.some((item) => item?.type === "SpreadElement") ? undefined : node.elements;
    const variable = this.source.variableOf(this.source.visitOf(node));
    const [only, ...others] = variable ? this.source.definitionsOf(variable) : [];
    const isConstant = only?.type === "VariableDeclarator" && only.id.type === "Identifier" && others.length === 0;
    return isConstant && only.init ? this.#literalList(only.init) : undefined;
  }

  /** What the parent of a node on the way to the probe adds to it. */
  #addSurroundings({ node, parent }: Visit): void {
    if (parent.type === "Program" || parent.type === "BlockStatement") {
      const statements = parent.body.filter((statement) => this.source.visitOf(statement));
      const isSuite = parent.type === "Program" || statements.some((each) => this.source.declaresTests(each));
      if (isSuite) this.#add(...statements.filter((each) => each !== node && this.#isSetUp(each)));
      else
        this.#add(...statements.slice(0, statements.indexOf(node as never)).flatMap((each) => this.#effectsOf(each)));
    } else if (isFunction(parent)) {
      this.#add(...parent.params);
    } else if (parent.type === "CallExpression" && this.#declares(parent)) {
      // The table of `describe.each` or `test.each`.
      const { callee } = parent;
      if (callee.type === "CallExpression") this.#add(...callee.arguments);
      if (callee.type === "TaggedTemplateExpression") this.#add(callee.quasi);
    } else if (LOOP.test(parent.type) && !this.source.declaresTests(parent)) {
      // Inside a test, the end of one round comes before the matcher of the next.
      this.#add(parent);
    } else {
      // The head of a loop or a condition, or the other operands. Its other branches are no concern of this probe.
      const others = Object.values(parent).flatMap((field) =>
        typeof field === "object" && field !== null ? field : [],
      );
      this.#add(...others.filter((other) => other !== node && !/(Statement|Clause|Case)$/.test(other?.type)));
    }
  }

  #declares(call: CallExpression): boolean {
    const root = this.source.visitOf(rootOf(call));
    return root !== undefined && (this.source.isDeclarer(root) || this.#declarers.has(this.source.variableOf(root)));
  }

  /** A hook, a mock or any other statement that serves every test of its suite. A declaration counts where it is used. */
  #isSetUp(statement: Node): boolean {
    const call = callOf(statement);
    if (this.source.declaresTests(statement) || (call && this.#declares(call))) return false;
    if (!statement.type.endsWith("Declaration")) return true;
    const { owner } = this.source.visitOf(statement) ?? {};
    const mentions = this.source.mentionsIn(statement).filter((mention) => mention.owner === owner);
    return mentions.some((mention) => this.source.originOf(mention) === "vi");
  }

  /** Of an earlier assertion, only what it calls can change what comes after. */
  #effectsOf(statement: Node): Node[] {
    const call = callOf(statement);
    if (!call || !this.#isAssertion(call)) return [statement];
    const [subject] = firstCallOf(call).arguments;
    return subject && this.#hasEffects(subject) ? [subject] : [];
  }

  #isAssertion(call: CallExpression): boolean {
    const root = this.source.visitOf(rootOf(call));
    return root !== undefined && (this.source.originOf(root) ?? Object(root.node).name) === "expect";
  }

  #hasEffects(node: Node): boolean {
    if (EFFECTS.test(node.type)) return true;
    const parts = Object.values(node).flat();
    return parts.some((part) => this.source.visitOf(part) !== undefined && this.#hasEffects(part));
  }

  /** A matcher after `.resolves` is called by Vitest, with nothing of the test on the stack. */
  #bodyOfTest(title: string): Visit | undefined {
    const bodies = this.source.visits.filter(
      ({ node, parent }) =>
        isFunction(node) && parent.type === "CallExpression" && Object(parent.arguments[0]).value === title,
    );
    return bodies.length === 1 ? bodies[0] : undefined;
  }
}

/**
 * The statement around a call, or the body of an arrow function that has none. Where exactly a stack trace points
 * inside it depends on the compiler.
 */
function unitAround(place: Visit): Visit {
  let at = place;
  while (at.above && !at.node.type.endsWith("Statement") && !isFunction(at.parent)) at = at.above;
  return at;
}

function callOf(node: Node): CallExpression | undefined {
  if (node.type === "ExpressionStatement") return callOf(node.expression);
  if (node.type === "AwaitExpression" || node.type === "ReturnStatement")
    return node.argument ? callOf(node.argument) : undefined;
  return node.type === "CallExpression" ? node : undefined;
}

/** The link before this one, in a chain such as `a.b(c).d()`. */
function linkBefore(node: Node): Node | undefined {
  const { callee, object, tag } = Object(withoutTypes(node));
  return callee ?? object ?? tag;
}

function rootOf(node: Node): Node {
  const before = linkBefore(node);
  return before ? rootOf(before) : node;
}

function firstCallOf(call: CallExpression): CallExpression {
  let first = call;
  for (let at = linkBefore(call); at; at = linkBefore(at)) if (at.type === "CallExpression") first = at;
  return first;
}
