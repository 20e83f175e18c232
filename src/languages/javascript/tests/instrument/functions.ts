// A function that a test hands to other code reports its arguments. It does so from inside, so it stays the same function.

import type { ArrowFunctionExpression, Function as FunctionNode } from "@babel/types";
import { type Visit, variableOf } from "../../../../coverage/outline/syntax.js";
import { GLOBAL } from "../../protocol.js";
import { nameOf } from "../../source/declarations.js";
import { namesBoundBy } from "../../source/scopes.js";
import type { Rewriting } from "./rewriting.js";
import { type CallNode, isCall, isPoll, namesIn } from "./vocabulary.js";

const REST = `${GLOBAL}_rest`;
/** Each call of their callback is given the whole list too. */
const LIST_METHOD = /^(map|flatMap|filter|forEach|find(Last)?(Index)?|some|every|reduce(Right)?|sort|toSorted)$/;
/** Their function is called by the runner or the language, with nothing of the project's. */
const TAKES_SETTING = /^(mock|doMock|hoisted|extend|unstable_mockModule|Promise)$/;
const IMPLEMENTS_MOCK = /^(mockImplementation(Once)?|callsFake)$/;
const RENDERS = /<[A-Za-z>]|\buse[A-Z]\w*\(/;

export class FunctionRewriter {
  /** The variables that are used in some other way than being called. */
  readonly #handedOn = new Set<string | undefined>();

  constructor(readonly file: Rewriting) {
    for (const visit of file.visits) {
      const { id, callee, left, type } = Object(visit.parent);
      if (![id, callee, left].includes(visit.node) && !type.startsWith("Export"))
        this.#handedOn.add(variableOf(visit) ?? "");
    }
  }

  rewrite(visit: Visit, node: FunctionNode): void {
    const { bodies, functions, insertions, sites, source } = this.file;
    const call = isCall(visit.parent) ? visit.parent : undefined;
    const taker = (call && namesIn(call).at(-1)) ?? "";
    // ava runs a macro as a test.
    if (taker === "macro") bodies.set(node, "test");
    if (bodies.has(node) || TAKES_SETTING.test(taker) || !this.#isCallback(visit, node)) return;

    const name = nameOf(visit) ?? (call && IMPLEMENTS_MOCK.test(taker) ? this.#mockOf(visit, call) : undefined);
    const [first] = call?.arguments ?? [];
    const event = first?.type === "StringLiteral" ? JSON.stringify(first.value) : "";
    const isComponent =
      /^[A-Z]/.test(nameOf(visit) ?? "") || RENDERS.test(source.text.slice(node.start ?? 0, node.end ?? 0));
    const id = this.file.site(visit, {
      name: name ?? (taker ? `the function given to ${taker}(${event})` : "a function"),
      ...((isComponent || (call && isPoll(call))) && { isPolled: true }),
    });
    functions.set(sites.all.length - 1, node);
    const given = LIST_METHOD.test(taker) ? `[${parametersOf(node)}]` : this.#argumentsOf(node);
    const report = `${GLOBAL}.called(${id},${given})`;
    const { body } = node;
    if (body.type !== "BlockStatement") insertions.wrap(body, `(${report},`, ")");
    else insertions.insert(body.directives.at(-1)?.end ?? (body.start ?? 0) + 1, `;${report};`);
  }

  /** What the test calls the mock that this call is made on. */
  #mockOf({ above }: Visit, { callee }: CallNode): string {
    return (above && nameOf(above)) ?? this.file.sites.codeOf(Object(callee).object ?? callee);
  }

  #isCallback(visit: Visit, node: FunctionNode): boolean {
    const { parent, above } = visit;
    const isVariable = node.type === "FunctionDeclaration" || parent.type === "VariableDeclarator";
    const isCalledByTest = (isVariable && !this.#handedOn.has(nameOf(visit))) || Object(parent).callee === node;
    // Vitest reads the parameters of a fixture from its source.
    const isFixture = [above?.above?.parent, above?.above?.above?.parent].some(
      (outer) => outer && isCall(outer) && namesIn(outer).at(-1) === "extend",
    );
    return !isCalledByTest && !isFixture && !/^(get|constructor)$/.test(Object(node).kind);
  }

  #argumentsOf(node: FunctionNode): string {
    if (node.type !== "ArrowFunctionExpression") return "arguments";
    if (node.params.at(-1)?.type === "RestElement") return `[${parametersOf(node)}]`;
    this.#addRest(node);
    return `[${parametersOf(node)}],${REST}`;
  }

  /** An arrow function has no `arguments`, so it is given a parameter for those that it does not name. */
  #addRest({ params, body, typeParameters, start }: ArrowFunctionExpression): void {
    const { insertions, source } = this.file;
    const last = params.at(-1);
    const following = source.text.slice(last?.end ?? 0, body.start ?? 0);
    const comma = /^\s*,/.exec(following)?.[0].length;
    if (!last) insertions.insert(source.text.indexOf("(", typeParameters?.end ?? start ?? 0) + 1, `...${REST}`);
    else if (/^\s*=>/.test(following)) insertions.wrap(last, "(", `,...${REST})`);
    else insertions.insert((last.end ?? 0) + (comma ?? 0), `${comma ? "" : ","}...${REST}`);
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
