// The values that the changed code cares about: its own literals and options, and what its calls treat apart.

import type { Node } from "@babel/types";

import { SIDE_NAMES } from "../../../compare/side.js";
import { isFunction, type Visit } from "../../../coverage/outline/syntax.js";
import { onOneSide, ValueHints } from "../../../search/value-hints.js";
import { literalsOf, OPTIONS } from "../calls/trace/literals.js";
import { nameOf } from "../source/declarations.js";
import type { SourceFile, Token } from "../source/source-file.js";
import { keyNameOf } from "../source/tokens.js";
import { isCallableChange } from "./changed-callers.js";
import { type FallibleCall, fallibleCallsIn } from "./fallible-calls.js";
import type { JavaScriptChange } from "./index.js";
import { routeAround } from "./routes.js";

/** Lines this near to a changed one count as changed, where no function is around them. */
const NEAR_LINES = 3;
/** The syntax and the methods by which code waits for a callback, or deals with its failure. */
const WAITS = /^(AwaitExpression|then|all|race|any)$/;
const CATCHES = /^(TryStatement|CatchClause|catch|finally|allSettled)$/;

export class ChangeHints extends ValueHints {
  static readonly #known = new WeakMap<JavaScriptChange, ChangeHints>();
  /** How likely it is to matter that a callback fails or is slow. */
  readonly relevanceOfFailures: ReturnType<ValueHints["relevanceOf"]>;
  /** Those whose failure the changed lines deal with. */
  readonly fallibleCalls: FallibleCall[];
  /** Whether a changed line declares a route or middleware, or reads a request's method. */
  readonly isAboutRoutes: boolean;
  readonly #visits: Visit[];
  readonly #files: SourceFile[];
  readonly #callable = new Map<string, boolean>();

  /** The tests and the calls share them. */
  static of(change: JavaScriptChange): ChangeHints {
    const hints = ChangeHints.#known.get(change) ?? new ChangeHints(change);
    ChangeHints.#known.set(change, hints);
    return hints;
  }

  private constructor(readonly change: JavaScriptChange) {
    const { modules, sources, places } = change;
    const changed = modules.flatMap(({ paths }) => {
      const own = places.filter(({ path, kind, line }) => path === paths.new && kind === "code" && line !== undefined);
      const [lines, groups] = [new Set(own.map(({ line = 0 }) => line)), new Set(own.map(({ group }) => group))];
      const files = SIDE_NAMES.flatMap((side) => sources[side].fileAt(paths[side]) ?? []);
      return files.map((file) => ({ file, lines, groups }));
    });
    const tokens = changed.flatMap(({ file, lines, groups }) => file.tokens.filter(aroundAny(lines, groups)));
    const nearest = changed.flatMap(({ file, lines }) => file.tokens.filter(({ line }) => lines.has(line)));
    const visits = [...new Set(tokens.flatMap(({ visit }) => visit ?? []))];
    const labelsIn = (some: readonly Token[]): string[] =>
      some.flatMap(({ visit, text }) => (visit ? labelOf(visit.node) : (text.match(/[\w$]+/g) ?? [])));
    const differing = modules.flatMap(({ paths }) =>
      onOneSide(...SIDE_NAMES.map((side) => labelsIn(sources[side].fileAt(paths[side])?.tokens ?? []))),
    );
    super({
      functions: changed.flatMap(({ groups }) => [...groups]),
      differing,
      onLines: { labels: labelsIn(nearest), lengths: lengthsIn(nearest) },
      inFunctions: { labels: labelsIn(tokens), lengths: lengthsIn(tokens) },
      literals: literalsOf(visits),
    });
    this.#files = changed.map(({ file }) => file);
    this.#visits = visits;
    this.isAboutRoutes = nearest.some(routeAround) || this.relevanceOf(["route", "method"]) === "line";
    const ofFailures = modules.flatMap(({ paths }) =>
      onOneSide(...SIDE_NAMES.map((side) => failureWordsIn(sources[side].fileAt(paths[side])?.tokens ?? []))),
    );
    const catches = failureWordsIn(tokens).some((word) => CATCHES.test(word));
    this.relevanceOfFailures = ofFailures.length > 0 ? "line" : catches ? "function" : "none";
    // A refactor is free to call its own methods in another way, and a stand-in for one would show that.
    const own = this.#files.flatMap((file) =>
      file.tokens.flatMap(({ visit }) => (visit && isFunction(visit.node) ? (nameOf(visit) ?? []) : [])),
    );
    const excluded = new Set([...own, ...differing]);
    this.fallibleCalls = fallibleCallsIn(visits).filter(
      ({ method, errorName }) =>
        !excluded.has(method) && (errorName ? this.relevanceOf([errorName]) : this.relevanceOfFailures) === "line",
    );
  }

  /** Whether this export has changed, and a direct call of it means the same to both sides. */
  isCallable(path: string, name: string): boolean {
    const key = `${path} ${name}`;
    if (!this.#callable.has(key)) this.#callable.set(key, isCallableChange(this.change, path, name));
    return this.#callable.get(key) === true;
  }

  /** Whether a changed function of this name has options as its parameter at this index. */
  takesOptions(name: string, index: number): boolean {
    return this.#visits.some((visit) => {
      const parameter = isFunction(visit.node) && nameOf(visit) === name ? visit.node.params[index] : undefined;
      const pattern = parameter?.type === "AssignmentPattern" ? parameter.left : parameter;
      return pattern?.type === "ObjectPattern" || OPTIONS.test(Object(pattern).name ?? "");
    });
  }

  /** As source: what the changed code gives this option by default, or compares it with. */
  valuesOf(option: string): string[] {
    const literals = this.#files.flatMap(({ tokens }) =>
      tokens.flatMap(({ visit }) => {
        const { left, key } = Object(visit?.parent);
        const isNamed =
          visit && visit.node !== (left ?? key) && labelOf(Object(left).property ?? left ?? key ?? {}) === option;
        return isNamed && /^(String|Numeric|Boolean)Literal$/.test(visit.node.type) ? [Object(visit.node).value] : [];
      }),
    );
    return literals
      .flatMap((value) =>
        typeof value === "boolean" ? [!value] : typeof value === "number" ? [0, 1, value + 1] : [value, ""],
      )
      .map((value) => JSON.stringify(value));
  }

  /** What the changed methods of this class emit or listen for. */
  eventsOf(className: string): string[] {
    const isInClass = (at: Visit | undefined): boolean =>
      at !== undefined &&
      (/^Class(Declaration|Expression)$/.test(at.node.type) ? nameOf(at) === className : isInClass(at.above));
    const events = this.#visits.flatMap((visit) => {
      const { callee, arguments: [event] = [] } = Object(visit.node);
      const isOwn = /^(emit|on|once)$/.test(callee?.property?.name) && callee.object.type === "ThisExpression";
      return isOwn && event?.type === "StringLiteral" && isInClass(visit) ? String(event.value) : [];
    });
    return [...new Set(events)];
  }

  /** The public methods of a changed class that need no argument. */
  methodsOf(className: string): string[] {
    const methods = this.#files.flatMap(({ tokens }) =>
      tokens.flatMap(({ visit }) => {
        const { kind, params, accessibility } = Object(visit?.node);
        const isPublic = visit?.node.type === "ClassMethod" && kind === "method" && !/^pr/.test(accessibility ?? "");
        const isOwn = isPublic && visit.above?.above && nameOf(visit.above.above) === className;
        return isOwn && params.every((each: Node) => each.type === "AssignmentPattern" || Object(each).optional)
          ? (keyNameOf(visit.node) ?? [])
          : [];
      }),
    );
    return [...new Set(methods)].filter(
      (name) => !name.startsWith("_") && methods.indexOf(name) !== methods.lastIndexOf(name),
    );
  }
}

function failureWordsIn(tokens: readonly Token[]): string[] {
  const words = tokens.flatMap(({ visit }) => (visit ? labelOf(visit.node) || visit.node.type : []));
  return words.filter((word) => WAITS.test(word) || CATCHES.test(word));
}

/** The numbers that these tokens compare a length with. */
function lengthsIn(tokens: readonly Token[]): number[] {
  return tokens.flatMap(({ visit }) => {
    if (visit?.node.type !== "NumericLiteral" || visit.parent.type !== "BinaryExpression") return [];
    const isLength = [visit.parent.left, visit.parent.right].some((each) => Object(each).property?.name === "length");
    return isLength ? visit.node.value : [];
  });
}

/** Tells whether a token is in one of these functions. Where its own has no name, it goes by the lines. */
function aroundAny(lines: ReadonlySet<number>, groups: ReadonlySet<string>): (token: Token) => boolean {
  const hasAny = (first: number, last: number): boolean => {
    for (let line = first; line <= last; line++) if (lines.has(line)) return true;
    return false;
  };
  const owners = new Map<Node, boolean>();
  return ({ within, line, visit }) => {
    if (within !== "") return groups.has(within);
    const owner = visit && (isFunction(visit.node) ? visit.node : visit.owner);
    if (owner && !owners.has(owner)) owners.set(owner, hasAny(owner.loc?.start.line ?? 0, owner.loc?.end.line ?? 0));
    return (owner && owners.get(owner)) || hasAny(line - NEAR_LINES, line + NEAR_LINES);
  };
}

function labelOf(node: Node): string {
  const { type, name, value, operator, pattern } = Object(node);
  return (
    [name, value, operator, pattern, type === "NullLiteral" && "null"].find((each) => typeof each === "string") ?? ""
  );
}
