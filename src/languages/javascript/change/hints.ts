// The values that the changed code cares about: its own literals and options, and what its calls treat apart.

import type { Node } from "@babel/types";
import type { Place } from "../../../compare/change/place.js";
import { SIDE_NAMES } from "../../../compare/side.js";
import { isFunction, type Visit } from "../../../coverage/outline/syntax.js";
import { onOneSide, ValueHints } from "../../../search/value-hints.js";
import { literalsOf, OPTIONS } from "../calls/trace/literals.js";
import { nameOf } from "../source/declarations.js";
import type { SourceFile, Token } from "../source/source-file.js";
import { keyNameOf } from "../source/tokens.js";
import { isCallableChange } from "./changed-callers.js";
import type { JavaScriptChange } from "./index.js";

/** Lines this near to a changed one count as changed, where no function is around them. */
const NEAR_LINES = 3;

export class ChangeHints extends ValueHints {
  readonly #visits: Visit[];
  readonly #files: SourceFile[];
  readonly #callable = new Map<string, boolean>();

  constructor(readonly change: JavaScriptChange) {
    const { modules, sources, places } = change;
    const changed = modules.flatMap(({ paths }) => {
      const own = places.filter(({ path, kind, line }) => path === paths.new && kind === "code" && line !== undefined);
      return SIDE_NAMES.flatMap((side) => sources[side].fileAt(paths[side]) ?? []).map((file) => ({ file, own }));
    });
    const tokens = changed.flatMap(({ file, own }) =>
      file.tokens.filter((token) => own.some((place) => isAround(place, token))),
    );
    const nearest = changed.flatMap(({ file, own }) =>
      file.tokens.filter(({ line }) => own.some((place) => place.line === line)),
    );
    const visits = [...new Set(tokens.flatMap(({ visit }) => visit ?? []))];
    const labelsIn = (some: readonly Token[]): string[] =>
      some.flatMap(({ visit, text }) => (visit ? labelOf(visit.node) : (text.match(/[\w$]+/g) ?? [])));
    super({
      functions: changed.flatMap(({ own }) => own.map(({ group }) => group)),
      differing: modules.flatMap(({ paths }) =>
        onOneSide(...SIDE_NAMES.map((side) => labelsIn(sources[side].fileAt(paths[side])?.tokens ?? []))),
      ),
      onLines: { labels: labelsIn(nearest), lengths: lengthsIn(nearest) },
      inFunctions: { labels: labelsIn(tokens), lengths: lengthsIn(tokens) },
      literals: literalsOf(visits),
    });
    this.#files = changed.map(({ file }) => file);
    this.#visits = visits;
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

/** The numbers that these tokens compare a length with. */
function lengthsIn(tokens: readonly Token[]): number[] {
  return tokens.flatMap(({ visit }) => {
    if (visit?.node.type !== "NumericLiteral" || visit.parent.type !== "BinaryExpression") return [];
    const isLength = [visit.parent.left, visit.parent.right].some((each) => Object(each).property?.name === "length");
    return isLength ? visit.node.value : [];
  });
}

function isAround({ group, line = 0 }: Place, { within, line: own, visit }: Token): boolean {
  if (within !== "") return within === group;
  const isInSame = (at: Visit | undefined): boolean =>
    at !== undefined &&
    (isFunction(at.node)
      ? (at.node.loc?.start.line ?? 0) <= line && line <= (at.node.loc?.end.line ?? 0)
      : isInSame(at.above));
  return Math.abs(own - line) <= NEAR_LINES || isInSame(visit);
}

function labelOf(node: Node): string {
  const { name, value, operator } = Object(node);
  return [name, value, operator].find((each) => typeof each === "string") ?? "";
}
