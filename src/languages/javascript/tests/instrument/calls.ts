// What a test's calls, awaits and assertions become.

import type { AwaitExpression, MemberExpression, Node } from "@babel/types";
import { isFunction, type Visit } from "../../../../coverage/outline/syntax.js";
import { GLOBAL } from "../../protocol.js";
import { nameOf } from "../../source/declarations.js";
import type { Rewriting } from "./rewriting.js";
import { type CallKind, type CallNode, isCall, namesIn, specifierOf } from "./vocabulary.js";

const MAKES_MOCK = /^(fn|spyOn|mocked|spy|stub|fake|method)$/;
/** These are known by what they replace, which their own text says. */
const MAKES_SPY = /^(spyOn|stub|spy|method)$/;

export class CallRewriter {
  /** The nodes that hold an `await` or a `yield` of the function around them, and so cannot move into another. */
  readonly #suspending = new Set<Node>();

  constructor(readonly file: Rewriting) {
    for (const { node, above, owner } of file.visits) {
      if (node.type !== "AwaitExpression" && node.type !== "YieldExpression") continue;
      for (let at = above; at && at.node !== owner; at = at.above) this.#suspending.add(at.node);
    }
  }

  /** Observes what an assertion is about, unless that is observed where it is made. */
  argument(visit: Visit, call: CallNode): void {
    const { words, insertions } = this.file;
    const { node } = visit;
    const isMatcher = call.callee.type === "MemberExpression" && isCall(ownerOf(call.callee));
    if (words.kindOf(call) !== "assertion" || isMatcher || words.isNamespace(node)) return;
    const isExpectation = /^(Object|Array)Expression$/.test(node.type) && call.arguments[0] !== node;
    const isConstant = /(?<!Template)Literal$|^(Spread|JSX|Class)/.test(node.type) || isFunction(node);
    const isObserved = node.type === "AwaitExpression" || (isCall(node) && words.kindOf(node) !== "tools");
    if (!isExpectation && !isConstant && !isObserved)
      insertions.wrap(node, `${GLOBAL}.value(${this.file.site(visit)},`, ")");
  }

  await(visit: Visit, node: AwaitExpression): void {
    const { argument } = node;
    const kind = isCall(argument) ? this.file.words.kindOf(argument) : "other";
    this.#reportImport(node);
    const isObserved = kind === "library" || kind === "other" || namesIn(argument)[0] === "Promise";
    const id = this.file.site(visit, isObserved ? {} : { isUnobserved: true });
    this.file.insertions.wrap(node, `${GLOBAL}.awaited(${id},`, ")");
  }

  call(visit: Visit, call: CallNode): void {
    const kind = this.file.words.kindOf(call);
    const { parent } = visit;
    // Parentheses would end an optional chain early.
    const isInChain =
      call.type === "OptionalCallExpression" && parent.type.startsWith("Optional") && continues(parent, call);
    const makesMock = kind === "tools" && namesIn(call).some((name) => MAKES_MOCK.test(name));
    if (kind === "group" || kind === "test" || kind === "hook") this.#declaration(visit, call, kind);
    else if (Object(call.callee).name === "require") this.#reportImport(call);
    else if (kind === "other" && canBeFollowed(call)) this.#whole(visit, call);
    else if (!isInChain && (kind === "other" || kind === "library" || makesMock)) this.#result(visit, call, kind);
  }

  #declaration(visit: Visit, call: CallNode, kind: CallKind): void {
    for (const argument of call.arguments) this.file.bodies.set(argument, kind);
    const names = namesIn(call);
    const id = this.file.sites.add(visit, {
      name: names.join("."),
      ...(names.some((name) => /^(each|for)$/.test(name)) && { isTable: true }),
      ...(call.arguments[0]?.type !== "StringLiteral" && { hasComputedTitle: true }),
    });
    this.#wrapArguments(call, `...${GLOBAL}.${kind}(${id},[`, "])");
  }

  #reportImport(node: Node): void {
    const module = this.file.source.fileOf(specifierOf(node) ?? "");
    if (module) this.file.insertions.wrap(node, `(${GLOBAL}.imported(${JSON.stringify(module)},`, "))");
  }

  #result(visit: Visit, call: CallNode, kind: CallKind): void {
    // The middle of a library's chain, as in `request(app).get("/")`, is nothing yet.
    const isUnobserved = kind === "tools" || Object(visit.parent).object === call;
    const label = namesIn(call).some((name) => MAKES_SPY.test(name)) ? undefined : nameOf(endOfChain(visit));
    const id = this.file.site(visit, { ...(label && { label }), ...(isUnobserved && { isUnobserved }) });
    this.file.insertions.wrap(call, `(${GLOBAL}.returned(${id},`, "))");
  }

  /** Its callee, its arguments and what it returns or throws, each in the order in which the call evaluates them. */
  #whole(visit: Visit, call: CallNode): void {
    const { insertions, words, sites } = this.file;
    const member = call.callee.type === "MemberExpression" ? call.callee : undefined;
    const label = member ? !words.isNamespace(member.object) && sites.codeOf(member.object) : nameOf(endOfChain(visit));
    const id = this.file.site(visit, label ? { label } : {});
    insertions.wrap(
      call,
      this.#suspending.has(call) ? `(${GLOBAL}.returned(${id},` : `(${GLOBAL}.call(${id},()=>`,
      "))",
    );
    const method = member ? `,${JSON.stringify(keyOf(member))}` : "";
    insertions.wrap(member?.object ?? call.callee, `(${GLOBAL}.callee(${id},`, `${method}))`);
    this.#wrapArguments(call, `...${GLOBAL}.args(${id},[`, call.type === "NewExpression" ? "],true)" : "])");
  }

  #wrapArguments(call: CallNode, before: string, after: string): void {
    const { insertions, source } = this.file;
    const [first] = call.arguments;
    const end = (call.end ?? 0) - 1;
    if (first) insertions.wrap({ start: Number(first.extra?.parenStart ?? first.start), end }, before, after);
    // `new Queue` has no parentheses.
    else if (source.text[end] === ")" && call.callee.end !== end) insertions.insert(end, before + after);
  }
}

/** Handing a callee through a function must not cost it its receiver, as it would in `super.f()` or `(a.f as F)()`. */
function canBeFollowed({ type, callee }: CallNode): boolean {
  if (type === "OptionalCallExpression" || /^(TS|Optional)/.test(callee.type)) return false;
  return (
    callee.type !== "MemberExpression" || (callee.object.type !== "Super" && callee.property.type !== "PrivateName")
  );
}

/** It is empty where only running the test would tell. */
function keyOf({ computed, property }: MemberExpression): string {
  return String(Object(property)[computed ? "value" : "name"] ?? "");
}

function continues(parent: Node, node: Node): boolean {
  return Object(parent).object === node || Object(parent).callee === node;
}

function endOfChain(visit: Visit): Visit {
  const { node, parent, above } = visit;
  return above && (continues(parent, node) || parent.type.startsWith("TS")) ? endOfChain(above) : visit;
}

/** What a chain of properties is read from. */
function ownerOf(node: Node): Node {
  return node.type === "MemberExpression" ? ownerOf(node.object) : node;
}
