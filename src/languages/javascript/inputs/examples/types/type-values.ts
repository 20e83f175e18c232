// A few values of a type, the plainest first.

import type { Node } from "@babel/types";
import { type Entries, type Expression, isEntries, printExpression, UNDEFINED } from "../../../calls/expression.js";
import { readExpression } from "../../../calls/read-expression.js";
import { CALLBACK } from "../../callbacks.js";
import { type Declarations, keyOf } from "./declarations.js";
import { guessByName, TEXT } from "./guesses.js";

export interface TypeContext {
  declarations: Declarations;
  /** The parameter or property, for guessing where the type says nothing. */
  name: string;
  /** What the type parameters stand for. */
  generics: ReadonlyMap<string, Expression[]>;
  /** The named types being expanded, which ends recursion. */
  within: readonly string[];
}

export interface Property {
  key: string;
  isOptional: boolean;
  values: Expression[];
}

const DEEPEST = 5;
const MOST_VALUES = 60;
/** Of a callback. */
const MOST_RESULTS = 3;

const make = (name: string, ...args: Expression[]): Expression => ({ call: { name }, args, isNew: true });

const PLAIN = new Map<string, Expression[]>([
  ["TSStringKeyword", [TEXT]],
  ["TSTemplateLiteralType", [TEXT]],
  ["TSNumberKeyword", [1]],
  ["TSBooleanKeyword", [true, false]],
  ["TSBigIntKeyword", [{ code: "1n" }]],
  ["TSSymbolKeyword", [{ call: { name: "Symbol" }, args: ["a"] }]],
  ["TSNullKeyword", [null]],
  ["TSUndefinedKeyword", [UNDEFINED]],
  ["TSVoidKeyword", [UNDEFINED]],
  ["TSNeverKeyword", []],
  ["TSObjectKeyword", [{ entries: [["a", 1]] }]],
]);

export const BUILT_IN = new Map<string, Expression>([
  ["Date", make("Date", 0)],
  ["RegExp", { code: "/a/" }],
  ["Error", make("Error", "a")],
  ["URL", make("URL", "https://example.com/a")],
  ["Uint8Array", make("Uint8Array", [1, 2])],
  ["ArrayBuffer", make("ArrayBuffer", 2)],
  ["Buffer", { call: { get: "from", of: { name: "Buffer" } }, args: ["a"] }],
  ["Function", CALLBACK],
  ["Object", { entries: [["a", 1]] }],
]);

/** A value of each type that data can have. A contract that has seen them all in one place allows anything there. */
const ANY_DATA: readonly Expression[] = [null, { entries: [["a", 1]] }, [TEXT], true, TEXT, 1];

/** What a module's named types have given. Those that refer to each other, as a parser's tokens do, are met very often. */
const expansions = new WeakMap<Declarations, Map<string, Expression[]>>();

export function valuesOf(type: Node | null | undefined, context: TypeContext): Expression[] {
  return distinct(allValuesOf(type, context)).slice(0, MOST_VALUES);
}

export function distinct(values: readonly Expression[]): Expression[] {
  return [...new Map(values.map((value) => [printExpression(value), value])).values()];
}

function allValuesOf(type: Node | null | undefined, context: TypeContext): Expression[] {
  const of = (part: Node | null | undefined): Expression[] => valuesOf(part, context);
  switch (type?.type) {
    case "TSTypeAnnotation":
    case "TSParenthesizedType":
    case "TSOptionalType":
    case "TSTypeAliasDeclaration":
      return of(type.typeAnnotation);
    case "TSTypeOperator":
      return type.operator === "keyof" ? keysOf(of(type.typeAnnotation)) : of(type.typeAnnotation);
    case "TSNamedTupleMember":
      return of(type.elementType);
    case "TSLiteralType":
      return [type.literal.type === "TemplateLiteral" ? TEXT : readExpression(type.literal, () => "1")];
    case "TSUnionType": {
      // Each member shows once before any shows twice, so that the limit drops none.
      const members = type.types.map(of);
      const values = [...members.flatMap((each) => each.slice(0, 1)), ...members.flat()];
      const isEmpty = (value: Expression): number => Number(value === null || value === UNDEFINED);
      return values.sort((a, b) => isEmpty(a) - isEmpty(b));
    }
    case "TSConditionalType":
      return [...of(type.trueType), ...of(type.falseType)];
    case "TSIntersectionType":
      return merged(type.types.map(of));
    case "TSArrayType":
      return listsOf(of(type.elementType));
    case "TSTupleType":
      return [type.elementTypes.map((item) => of(item)[0] ?? null)];
    case "TSFunctionType":
    case "TSMethodSignature": {
      const results = of(type.typeAnnotation);
      const takes = type.parameters[0];
      const given = takes && "typeAnnotation" in takes ? of(takes.typeAnnotation)[0] : undefined;
      return functionsGiving(results.length > 0 ? results : [UNDEFINED], given, type.typeAnnotation?.typeAnnotation);
    }
    case "TSTypeLiteral":
      return membersValues(type.members, context);
    case "TSInterfaceDeclaration":
      return merged([membersValues(type.body.body, context), ...(type.extends ?? []).map(of)]);
    case "TSEnumDeclaration":
      return type.members.map(({ initializer }, index) => Object(initializer).value ?? index);
    case "TSIndexedAccessType": {
      const keys = of(type.indexType);
      const entries = of(type.objectType).flatMap((value) => (isEntries(value) ? value.entries : []));
      const values = entries.filter(([key]) => keys.includes(key)).map(([, value]) => value);
      return values.length > 0 ? values : guessByName(context.name);
    }
    case "TSAnyKeyword":
    case "TSUnknownKeyword":
      return anyValues(context);
    case "TSTypeReference":
    case "TSExpressionWithTypeArguments":
      return namedValues(nameOfType(type), (type.typeParameters?.params ?? []).map(of), context);
    default:
      return PLAIN.get(type?.type ?? "") ?? guessByName(context.name);
  }
}

/** `given` is a value of the first parameter, and `returns` the type that the `results` are of. */
function functionsGiving(
  results: Expression[],
  given: Expression | undefined,
  returns: Node | undefined,
): Expression[] {
  const types = returns?.type === "TSUnionType" ? returns.types : returns ? [returns] : [];
  const isPromise = (type: Node): boolean => /^Promise(Like)?$|Awaitable|MaybePromise/.test(nameOfType(type));
  const starts = new Set(types.length > 0 ? types.map((type) => (isPromise(type) ? "async " : "")) : [""]);
  return results.slice(0, MOST_RESULTS).flatMap((result) => {
    const text = printExpression(result);
    const isGiven = given !== undefined && printExpression(given) === text;
    const code = isGiven ? "(item) => item" : `() => ${isEntries(result) ? `(${text})` : text}`;
    return [...starts].map((start) => ({ code: start + code }));
  });
}

function anyValues({ name }: TypeContext): Expression[] {
  return distinct([...guessByName(name), ...ANY_DATA]);
}

/** Without its namespace. */
export function nameOfType(type: Node): string {
  if (type.type === "TSTypeReference") return nameOfType(type.typeName);
  if (type.type === "TSExpressionWithTypeArguments") return nameOfType(type.expression);
  if (type.type === "TSQualifiedName") return type.right.name;
  return type.type === "Identifier" ? type.name : "";
}

function namedValues(name: string, given: Expression[][], context: TypeContext): Expression[] {
  const known = context.generics.get(name);
  if (known) return known;
  if (context.within.includes(name) || context.within.length >= DEEPEST) return [];
  const declared = context.declarations(name).filter(({ node }) => /^TS(?!Declare|TypeAnnotation)/.test(node.type));
  if (declared.length > 0) {
    const { within, declarations } = context;
    const expanded = expansions.get(declarations) ?? new Map<string, Expression[]>();
    expansions.set(declarations, expanded);
    const key = JSON.stringify([name, given, context.name, within.length]);
    const inner = { ...context, within: [...within, name] };
    const values =
      expanded.get(key) ?? merged(declared.map(({ node }) => valuesOf(node, withGenerics(node, inner, given))));
    expanded.set(key, values);
    return values;
  }
  const [first = guessByName(context.name), second = [1]] = given;
  const keyed = (keep: boolean): Expression[] =>
    first.map((value) =>
      isEntries(value) ? { entries: value.entries.filter(([key]) => second.includes(key) === keep) } : value,
    );
  if (/^((Readonly)?Array|Iterable|ArrayLike)$/.test(name)) return listsOf(first);
  if (/^(Readonly)?Set$/.test(name)) return listsOf(first).map((list) => make("Set", list));
  if (/^(Readonly)?Map$/.test(name)) return second.map((value) => make("Map", [[first[0] ?? "a", value]]));
  if (name === "Record") return second.map((value) => ({ entries: [[String(first[0] ?? "a"), value]] }));
  if (name === "Pick" || name === "Omit") return keyed(name === "Pick");
  if (name === "Partial") return [{ entries: [] }, ...first];
  if (/^(Readonly|Required|NonNullable|Promise(Like)?|Awaited)$/.test(name)) return first;
  const builtIn = BUILT_IN.get(name);
  return builtIn ? [builtIn] : guessByName(context.name);
}

/** A type parameter stands for what it was given, or else for its constraint, or for anything. */
export function withGenerics(node: Node, context: TypeContext, given: Expression[][] = []): TypeContext {
  const declared = "typeParameters" in node ? node.typeParameters : undefined;
  if (declared?.type !== "TSTypeParameterDeclaration") return context;
  const generics = new Map(context.generics);
  for (const [index, { name, constraint, default: initial }] of declared.params.entries()) {
    const bound = constraint ?? initial;
    generics.set(name, given[index] ?? (bound ? valuesOf(bound, { ...context, generics }) : anyValues(context)));
  }
  return { ...context, generics };
}

function membersValues(members: readonly Node[], context: TypeContext): Expression[] {
  if (members.some(({ type }) => type === "TSCallSignatureDeclaration")) return [CALLBACK];
  const properties = members.flatMap((member): Property[] => {
    const key = member.type === "TSIndexSignature" ? "a" : keyOf(member);
    if (key === undefined) return [];
    const type = member.type === "TSMethodSignature" ? member : Object(member).typeAnnotation;
    const isOptional = member.type === "TSIndexSignature" || Object(member).optional === true;
    return [{ key, isOptional, values: valuesOf(type, { ...context, name: key }) }];
  });
  return objectsOf(properties);
}

/** The object with only what is required, and then one for each value of each property. */
export function objectsOf(properties: readonly Property[]): Entries[] {
  const least = properties.flatMap(({ key, isOptional, values: [first] }): Entries["entries"] =>
    isOptional || first === undefined ? [] : [[key, first]],
  );
  const turns = properties.flatMap(({ key, values }) =>
    values.filter((value) => value !== UNDEFINED).map((value, turn) => ({ key, value, turn })),
  );
  turns.sort((a, b) => a.turn - b.turn);
  return [{ entries: least }, ...turns.map(({ key, value }) => ({ entries: [...new Map([...least, [key, value]])] }))];
}

/** Values of all the types at once. A brand on a primitive is dropped. */
function merged(parts: Expression[][]): Expression[] {
  const primitive = parts.find((values) => !values.every(isEntries));
  if (primitive) return primitive;
  const least = parts.flatMap(([first]) => (first !== undefined && isEntries(first) ? first.entries : []));
  return parts
    .flat()
    .flatMap((value) => (isEntries(value) ? { entries: [...new Map([...least, ...value.entries])] } : []));
}

function listsOf(items: Expression[]): Expression[] {
  return items.length === 0 ? [[]] : items.map((item) => [item]);
}

function keysOf(objects: Expression[]): string[] {
  return objects.flatMap((value) => (isEntries(value) ? value.entries.map(([key]) => key) : []));
}
