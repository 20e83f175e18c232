// What a call in a test file is, as far as its text tells. Runners share most of these words.

import type { CallExpression, NewExpression, Node, OptionalCallExpression, Program } from "@babel/types";
import { isFunction, type Visit } from "../../../../coverage/outline/syntax.js";
import { loadedBy } from "../../source/outline.js";
import { namesBoundBy } from "../../source/scopes.js";

export type CallNode = CallExpression | OptionalCallExpression | NewExpression;

/**
 * A `declaration` hands the runner a function. `tools` is the runner's or the language's own, and nothing of it is
 * observed. A `library` call is observed by its result, and any `other` may be one of the project's.
 */
export type CallKind = "group" | "test" | "hook" | "assertion" | "tools" | "library" | "other";

const GROUP = /^[xf]?(describe|suite|context)$/;
const TEST = /^[xf]?(test|it|specify)$/;
const HOOK = /^(before|after)(All|Each)?$|^(suite)?([sS]etup|[tT]eardown)$/;
const DERIVED_TEST = /^(test|it)[A-Z_]|[a-z](Test|It)$/;
const RUNNER_MODULE = /^(node:test|ava|tape|tape-promise.*|tap|uvu|fresh-tape)$/;
const ASSERTION = /^(expect|assert|should|chai|expectTypeOf|assertType)$/;
const ASSERTION_MODULE = /^((node:)?assert(\/strict)?|chai|should|power-assert|uvu\/assert|tsd|expect(-type)?)$/;
const TOOLS =
  /^(vi|vitest|jest|sinon|mock|require|import|eval|super|console|process|Promise|Symbol|Object|Reflect|Date|Math|performance|(set|clear)(Timeout|Interval|Immediate)|queueMicrotask|proxyquire|esmock|rewire|import(Original|Actual)|createRequire)$/;
const LANGUAGE = /^(JSON|Array|String|Number|Boolean|BigInt|RegExp|Map|Set|WeakMap|WeakSet|Buffer|URL|\w*Error|fetch)$/;
const POLLS = /^(wait(For|Until)\w*|poll|retry|eventually|until|p(Wait|Retry)\w*|renderHook|find\w*By\w+)$/;

/** The names in `a.b().c`, from the left. The first is empty where the chain starts with anything else. */
export function namesIn(node: Node): string[] {
  const { callee, object, property, computed, tag, expression, argument } = Object(node);
  if (node.type === "Identifier") return [node.name];
  if (node.type === "Import" || node.type === "MetaProperty") return ["import"];
  if (node.type === "Super") return ["super"];
  if (object) return [...namesIn(object), ...(computed ? [] : [String(property.name)])];
  const inner: Node | undefined =
    callee ?? tag ?? (node.type.startsWith("TS") ? expression : node.type === "AwaitExpression" && argument);
  return inner ? namesIn(inner) : [""];
}

export function isCall(node: Node): node is CallNode {
  return /^(Call|OptionalCall|New)Expression$/.test(node.type);
}

export function isPoll(call: CallNode): boolean {
  return POLLS.test(namesIn(call).at(-1) ?? "");
}

/** The specifier of `require("…")` or `import("…")`. */
export function specifierOf(node: Node | null | undefined): string | undefined {
  return node?.type === "AwaitExpression" ? specifierOf(node.argument) : node ? loadedBy(node) : undefined;
}

/** The module that a chain starts from, as in `require("./price").total(1)`. */
function requiredBy(node: Node): string | undefined {
  const inner: Node | undefined = Object(node).callee ?? Object(node).object;
  return Object(inner).name === "require" ? (specifierOf(node) ?? "") : inner && requiredBy(inner);
}

export class Vocabulary {
  /** For each imported name, its module. */
  readonly #modules = new Map<string, string>();
  /** The names that stand for a whole module. */
  readonly #namespaces = new Set<string>();
  readonly #declared = new Set<string>();
  /** What tests call the object that their runner gives them. */
  readonly #controllers = new Set(["t"]);

  constructor(
    program: Program,
    visits: readonly Visit[],
    readonly isProjects: (specifier: string) => boolean,
  ) {
    for (const statement of program.body) {
      if (statement.type !== "ImportDeclaration") continue;
      for (const { local, type } of statement.specifiers) {
        this.#modules.set(local.name, statement.source.value);
        if (type === "ImportNamespaceSpecifier") this.#namespaces.add(local.name);
      }
    }
    for (const { node } of visits) {
      if (node.type === "FunctionDeclaration" && node.id) this.#declared.add(node.id.name);
      if (node.type !== "VariableDeclarator") continue;
      const whole = specifierOf(node.init);
      const specifier = whole ?? specifierOf(Object(node.init).object);
      for (const name of namesBoundBy(node.id))
        specifier === undefined ? this.#declared.add(name) : this.#modules.set(name, specifier);
      if (whole !== undefined && node.id.type === "Identifier") this.#namespaces.add(node.id.name);
    }
    for (const { node, parent } of visits) {
      const [first] = isFunction(node) && isCall(parent) && this.kindOf(parent) === "test" ? node.params : [];
      if (first?.type === "Identifier" && !namesIn(parent).some((name) => /^(each|for)$/.test(name)))
        this.#controllers.add(first.name);
    }
  }

  /** A module's set of exports is not its state. */
  isNamespace(node: Node): boolean {
    return (node.type === "Identifier" && this.#namespaces.has(node.name)) || specifierOf(node) !== undefined;
  }

  /** Whether this is the runner's own `test`, and not the project's function of that name. */
  isRunners(name: string): boolean {
    const module = this.#modules.get(name);
    return /^(test|it)$/.test(name) && !this.#declared.has(name) && !(module && this.isProjects(module));
  }

  kindOf(call: CallNode): CallKind {
    const names = namesIn(call);
    const [root = ""] = names;
    const required =
      call.type === "CallExpression" && Object(call.callee).name === "require" ? undefined : requiredBy(call);
    const module = required ?? this.#modules.get(root);
    const declaration = call.type === "CallExpression" && this.#declarationOf(call, names, module);
    if (declaration) return declaration;
    if (this.#controllers.has(root) && !module && !this.#declared.has(root))
      return names[1] === "context" ? "other" : names[1] === "mock" ? "tools" : "assertion";
    const isOwn = this.#declared.has(root) || (module !== undefined && this.isProjects(module));
    if (ASSERTION.test(root) || (!isOwn && ASSERTION_MODULE.test(module ?? ""))) return "assertion";
    if (!isOwn && required === undefined && (TOOLS.test(root) || GROUP.test(root) || TEST.test(root))) return "tools";
    if (root === "require" && required === undefined) return "tools";
    if (/^(vitest|@jest\/globals|sinon)$/.test(module ?? "") || RUNNER_MODULE.test(module ?? "")) return "tools";
    return !isOwn && (module !== undefined || LANGUAGE.test(root)) ? "library" : "other";
  }

  #declarationOf(call: CallExpression, names: readonly string[], module: string | undefined): CallKind | undefined {
    const [root = "", ...rest] = names;
    const last = names.at(-1) ?? "";
    const isTable =
      /^(each|for|extend|skipIf|runIf|macro|scoped)$/.test(last) && call.callee.type === "MemberExpression";
    if (isTable || call.arguments.length === 0) return undefined;
    const hasFunction = call.arguments.some((each) => isFunction(each));
    const isTitled = /^(String|Template)Literal$/.test(call.arguments[0]?.type ?? "") && hasFunction;
    const isOwn = this.#declared.has(root) || (module !== undefined && this.isProjects(module));
    const isRunners = RUNNER_MODULE.test(module ?? "") && root !== "mock";
    const isWord = GROUP.test(root) || TEST.test(root) || (HOOK.test(root) && rest.length === 0);
    const isControllers = this.#controllers.has(root) && rest.length === 1 && (last === "test" || HOOK.test(last));
    const isPlausible = isOwn ? isTitled && (isWord || DERIVED_TEST.test(root)) : isWord || isRunners || isControllers;
    if (!isPlausible && !(last === "test" && isTitled)) return undefined;
    if (names.some((name) => HOOK.test(name))) return isOwn ? undefined : "hook";
    if (names.some((name) => /^(mock|assert|onFinish|onFailure|run|createStream)$/.test(name))) return undefined;
    return names.some((name) => GROUP.test(name)) ? "group" : "test";
  }
}
