// The types for which a function's source has a branch or a default, where no declared type says what it takes.

import type { Node } from "@babel/types";
import { isFunction, type Visit, variableOf, visitsIn } from "../../../../../coverage/outline/syntax.js";
import { type Expression, isEntries, UNDEFINED } from "../../../calls/expression.js";
import { namesIntroducedBy } from "../closed-code.js";
import { type Declaration, type Declarations, keyOf } from "../types/declarations.js";
import { BY_TYPEOF, TEXT } from "../types/guesses.js";
import { tagsOf } from "../types/jsdoc.js";
import { BUILT_IN } from "../types/type-values.js";
import { shownValues } from "./shown-values.js";

/** A step to an item of a list. Any other step is a key. */
export const ITEM = 0;

/** The index of an argument, and the steps to a part of it. */
export type Place = [index: number, ...steps: (string | typeof ITEM)[]];

export interface Handled {
  place: Place;
  values: Expression[];
  /** A test of a value's type has a branch for the other types too. A test of its truth is all that a flag gets. */
  test?: "type" | "truth";
}

/** The functions that a callee in this source may be. */
export type Callees = (callee: Node) => Declaration[];

const DEEPEST_CALL = 4;
const LONGEST_PLACE = 5;
const NOTHING = [null, UNDEFINED];
const ITERATES = /^(map|flatMap|filter|forEach|some|every|find\w*)$/;
const CLASSES = new Map<string, Expression>([
  ...BUILT_IN,
  ["Array", [TEXT]],
  ["Map", { call: { name: "Map" }, args: [[["a", 1]]], isNew: true }],
  ["Set", { call: { name: "Set" }, args: [["a"]], isNew: true }],
]);

export function handledValues(declaration: Declaration, callees: Callees, declared: Declarations): Handled[] {
  const followed = new Set<string>();
  const visitsOfBody = new Map<Node, Visit[]>();

  const inParameter = ({ node, text, comment }: Declaration, index: number, place: Place, depth: number): Handled[] => {
    const pattern: Node | undefined = isFunction(node) ? node.params[index] : undefined;
    const key = JSON.stringify([text.length, node.start, index, place]);
    if (!pattern || depth > DEEPEST_CALL || followed.has(key)) return [];
    followed.add(key);
    const tag = tagsOf(comment)[index];
    if (depth === 0 && (hasType(pattern) || (tag && !/^(any|unknown|object)$/i.test(tag.type)))) return [];
    if (!visitsOfBody.has(node)) visitsOfBody.set(node, visitsIn(Object(node).body));
    const visits = visitsOfBody.get(node) ?? [];
    const bound = new Set<Node>();

    const inPattern = (target: Node, at: Place): Handled[] => {
      if (at.length > LONGEST_PLACE || bound.has(target)) return [];
      bound.add(target);
      if (target.type === "AssignmentPattern")
        return [{ place: at, values: [UNDEFINED, ...shownValues(target.right, text)] }, ...inPattern(target.left, at)];
      if (target.type === "ObjectPattern") {
        return target.properties.flatMap((member) => {
          const name = keyOf(member);
          return name && member.type === "ObjectProperty" ? inPattern(member.value, [...at, name]) : [];
        });
      }
      if (target.type === "RestElement" && target === pattern) return inList(target.argument, at);
      return usesOf(target).flatMap((use) => inUse(use, at));
    };
    const usesOf = (target: Node): Visit[] =>
      visits.filter((use) => target.type === "Identifier" && variableOf(use) === target.name && isUseOf(target, use));
    const inList = (target: Node, at: Place): Handled[] =>
      usesOf(target).flatMap((use) => itemsOf(use).flatMap((item) => inPattern(item, at)));

    const defaultsIn = (object: Node, at: Place): Handled[] => {
      const found = object.type === "Identifier" ? declared(object.name) : [{ node: object, text }];
      const objects = found.flatMap((each) => shownValues(each.node, each.text)).filter(isEntries);
      return objects.flatMap(({ entries }) =>
        entries.map(([key, value]): Handled => ({ place: [...at, key], values: [value] })),
      );
    };

    const inUse = (use: Visit, at: Place): Handled[] => {
      const { node: value, parent, above } = use;
      const own = { place: at, values: [], ...branchOn(use, text) };
      const items = itemsOf(use).flatMap((item) => inPattern(item, [...at, ITEM]));
      if (parent.type === "VariableDeclarator" && parent.init === value) return inPattern(parent.id, at);
      const merge = mergeAround(use);
      if (merge) return [...merge.others.flatMap((each) => defaultsIn(each, at)), ...inUse(merge.result, at)];
      if (parent.type === "LogicalExpression" && parent.operator !== "&&" && above) return [own, ...inUse(above, at)];
      if ((parent.type === "CallExpression" || parent.type === "NewExpression") && parent.callee !== value) {
        const position = (parent.arguments as Node[]).indexOf(value);
        return [own, ...callees(parent.callee).flatMap((next) => inParameter(next, position, at, depth + 1))];
      }
      const member = memberName(use);
      const isData = member && member !== "length" && above && Object(above.parent).callee !== parent;
      return [own, ...items, ...(isData && at.length < LONGEST_PLACE ? inUse(above, [...at, member]) : [])];
    };
    return inPattern(pattern, place);
  };

  const { length } = Object(declaration.node).params ?? [];
  return Array.from({ length }, (_, index) => inParameter(declaration, index, [index], 0)).flat();
}

/** For `{ ...defaults, ...options }` and `Object.assign({}, defaults, options)`: the whole, and what else goes into it. */
function mergeAround({ node, parent, above }: Visit): { result: Visit; others: Node[] } | undefined {
  const whole = above?.above;
  if (parent.type === "SpreadElement" && whole?.node.type === "ObjectExpression") {
    const spread = whole.node.properties.flatMap((each) => (each.type === "SpreadElement" ? each.argument : []));
    return { result: whole, others: [whole.node, ...spread.filter((each) => each !== node)] };
  }
  const isAssign = parent.type === "CallExpression" && Object(parent.callee).property?.name === "assign";
  return isAssign && above && parent.callee !== node
    ? { result: above, others: parent.arguments.filter((each) => each !== node) }
    : undefined;
}

/** The values that this use of a value treats in a way of their own. */
function branchOn({ node, parent, above }: Visit, text: string): Pick<Handled, "values" | "test"> | undefined {
  const ofType = (values: (Expression | undefined)[]): Pick<Handled, "values" | "test"> | undefined => {
    const known = values.filter((value) => value !== undefined);
    return known.length > 0 ? { values: known, test: "type" } : undefined;
  };
  const isOperator = (operator: string): boolean => Object(parent).operator === operator;
  if (isOperator("typeof") && above) {
    const names = comparedWith(above).map((other) => Object(other).value);
    return names.includes("undefined") ? { values: [UNDEFINED] } : ofType(names.map((name) => BY_TYPEOF.get(name)));
  }
  if (isOperator("instanceof")) return ofType([CLASSES.get(Object(Object(parent).right).name)]);
  if (parent.type === "CallExpression" && parent.callee !== node) {
    const [, name = ""] = /(?:^|\.)is(Array|Buffer|Date|RegExp)$/.exec(sourceOf(parent.callee, text)) ?? [];
    return ofType([CLASSES.get(name)]);
  }
  const others = comparedWith({ node, parent, above } as Visit).flatMap((other) => shownValues(other, text));
  const isNothing = others.some((other) => other === null || Object(other).name === "undefined");
  if (others.length > 0) return { values: isNothing && (isOperator("==") || isOperator("!=")) ? NOTHING : others };
  if (Object(parent).left === node && /^(\|\||\?\?)=?$/.test(Object(parent).operator) && !(above && isTested(above)))
    return { values: [...NOTHING, ...shownValues(Object(parent).right, text)] };
  if (Object(parent).optional === true && (Object(parent).object ?? Object(parent).callee) === node)
    return { values: NOTHING };
  return isTested({ node, parent, above } as Visit) ? { values: NOTHING, test: "truth" } : undefined;
}

function isTested({ node, parent, above }: Visit): boolean {
  if (Object(parent).test === node) return parent.type !== "SwitchCase";
  if (parent.type === "UnaryExpression") return parent.operator === "!";
  if (parent.type !== "LogicalExpression") return false;
  return (parent.operator === "&&" && parent.left === node) || (above !== undefined && isTested(above));
}

function comparedWith({ node, parent }: Visit): Node[] {
  if (parent.type === "SwitchStatement") return parent.cases.flatMap(({ test }) => test ?? []);
  const isEquality = parent.type === "BinaryExpression" && /^[!=]==?$/.test(parent.operator);
  return isEquality ? [parent.left === node ? parent.right : parent.left] : [];
}

/** The variables that a loop or a callback gives each item of this list. */
function itemsOf(use: Visit): Node[] {
  const { node, parent, above } = use;
  if (parent.type === "ForOfStatement" && parent.right === node)
    return parent.left.type === "VariableDeclaration" ? parent.left.declarations.map(({ id }) => id) : [];
  const [callback] = above?.parent.type === "CallExpression" ? above.parent.arguments : [];
  return callback && isFunction(callback) && ITERATES.test(memberName(use) ?? "") ? callback.params.slice(0, 1) : [];
}

function memberName({ node, parent }: Visit): string | undefined {
  const isMember = parent.type === "MemberExpression" || parent.type === "OptionalMemberExpression";
  return isMember && parent.object === node && !parent.computed ? Object(parent.property).name : undefined;
}

/** Whether the nearest function with a parameter of that name, if there is one, is the variable's own. */
function isUseOf(variable: Node & { name: string }, use: Visit): boolean {
  if (use.node === variable) return false;
  let around = use.above;
  while (around && !(isFunction(around.node) && namesIntroducedBy(around.node).includes(variable.name)))
    around = around.above;
  const [start, end] = [around?.node.start ?? 0, around?.node.end ?? Infinity];
  return start <= (variable.start ?? 0) && (variable.end ?? 0) <= end;
}

function hasType(pattern: Node): boolean {
  const { typeAnnotation, left, parameter } = Object(pattern);
  if (left ?? parameter) return hasType(left ?? parameter);
  return typeAnnotation !== undefined && !/^TS(Any|Unknown)Keyword$/.test(typeAnnotation.typeAnnotation?.type);
}

function sourceOf({ start, end }: Node, text: string): string {
  return text.slice(start ?? 0, end ?? 0);
}
