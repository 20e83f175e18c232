// From a function's declarations to lists of arguments.

import type { Node } from "@babel/types";
import { type Expression, isEntries, UNDEFINED } from "../../../calls/expression.js";
import { readExpression } from "../../../calls/read-expression.js";
import { isClosed } from "../closed-code.js";
import { snippetOf } from "../docs/snippets.js";
import { commentBefore, type Declaration, type Declarations, keyOf } from "./declarations.js";
import { guessByName, guessByUse } from "./guesses.js";
import { parseType, type Tag, tagsOf } from "./jsdoc.js";
import { distinct, nameOfType, objectsOf, type TypeContext, valuesOf, withGenerics } from "./type-values.js";

interface Parameter {
  isOptional: boolean;
  values: Expression[];
}

const DEEPEST = 12;

/** The overloads of a declared function or constructor, or with `steps`, those of the member that they lead to. */
export function signaturesOf(
  found: Declaration,
  declarations: Declarations,
  steps: readonly string[],
  depth = 0,
): Declaration[] {
  const { node, text } = found;
  if (depth > DEEPEST) return [];
  const [member, ...further] = steps;
  const follow = (next: Declaration, rest = steps): Declaration[] => signaturesOf(next, declarations, rest, depth + 1);
  const named = (type: Node): Declaration[] => declarations(nameOfType(type)).flatMap((next) => follow(next));
  const among = (members: Node[], parents: Node[]): Declaration[] => {
    const own = members.flatMap((each) => {
      const isWanted =
        keyOf(each) === (member ?? "constructor") || (!member && /^TS(Call|Construct)Sig/.test(each.type));
      if (!isWanted) return [];
      const value: Node = /Property/.test(each.type)
        ? (Object(each).typeAnnotation ?? Object(each).value ?? each)
        : each;
      return follow({ ...found, node: value, owner: node, comment: commentBefore(each, text) }, further);
    });
    return own.length > 0 ? own : parents.flatMap(named);
  };
  switch (node.type) {
    case "TSTypeAnnotation":
    case "TSTypeAliasDeclaration":
      return follow({ ...found, node: node.typeAnnotation });
    case "TSIntersectionType":
      return node.types.flatMap((type) => follow({ ...found, node: type }));
    case "Identifier":
    case "TSTypeReference":
      return named(node);
    case "TSTypeQuery":
      return named(node.exprName);
    case "ObjectExpression":
      return among(node.properties, []);
    case "TSTypeLiteral":
      return among(node.members, []);
    case "TSInterfaceDeclaration":
      return among(node.body.body, node.extends ?? []);
    case "ClassDeclaration":
    case "ClassExpression":
      return among(node.body.body, node.superClass ? [node.superClass] : []);
    default:
      return !member && ("params" in node || "parameters" in node) ? [found] : [];
  }
}

/** The call with only what is required, and then one for each value of each parameter. */
export function argumentListsOf(declaration: Declaration, declarations: Declarations): Expression[][] {
  const { node, owner = node, text, comment } = declaration;
  const context = withGenerics(node, withGenerics(owner, { declarations, name: "", generics: new Map(), within: [] }));
  const tags = tagsOf(comment).filter(({ kind }) => kind !== "typedef");
  const { params, parameters: typed, body } = Object(node);
  const patterns = ((params ?? typed) as Node[]).filter((pattern) => nameOfType(pattern) !== "this");
  const parameters = patterns.map((pattern, index) => parameterOf(pattern, { text, body, tag: tags[index] }, context));
  const firsts = parameters.map(({ values: [first = UNDEFINED] }) => first);
  const required = parameters.findLastIndex(({ isOptional }) => !isOptional) + 1;
  const varied = parameters.flatMap(({ values }, index) =>
    values.map((value, turn) => ({ turn, args: firsts.slice(0, Math.max(required, index + 1)).with(index, value) })),
  );
  return [firsts.slice(0, required), ...varied.sort((a, b) => a.turn - b.turn).map(({ args }) => args)];
}

/** Whether it gives any parameter a type. */
export function isTyped({ node, comment }: Declaration): boolean {
  const { params, parameters } = Object(node);
  const isAnnotated = (pattern: Node): boolean => {
    const { typeAnnotation, left, parameter } = Object(pattern);
    return Boolean(typeAnnotation ?? left?.typeAnnotation ?? parameter);
  };
  return tagsOf(comment).length > 0 || (params ?? parameters).some(isAnnotated);
}

interface Surroundings {
  text: string;
  body?: Node | undefined;
  tag?: Tag | undefined;
}

function parameterOf(pattern: Node, around: Surroundings, outer: TypeContext): Parameter {
  const { text, body, tag } = around;
  if (pattern.type === "TSParameterProperty") return parameterOf(pattern.parameter, around, outer);
  const target = pattern.type === "AssignmentPattern" ? pattern.left : pattern;
  const isRest = target.type === "RestElement";
  const context = { ...outer, name: nameOfType(isRest ? target.argument : target) || outer.name };
  const initial =
    pattern.type === "AssignmentPattern" ? text.slice(pattern.right.start ?? 0, pattern.right.end ?? 0) : tag?.initial;
  const defaults = initial === undefined ? [] : closedValue(initial);
  const isOptional = isRest || initial !== undefined || Object(target).optional === true || tag?.isOptional === true;
  const type: Node | undefined = Object(target).typeAnnotation ?? (tag && parseType(tag.type));

  let declared = type ? valuesOf(type, context) : [];
  if (isRest && !tag?.isRest) declared = declared.flatMap((list) => (Array.isArray(list) ? list.slice(0, 1) : [list]));
  // `any`, and JSDoc's bare `object`, say less than the body does.
  const isVague =
    !type || Object(type).typeAnnotation?.type === "TSAnyKeyword" || /^(object|any)$/i.test(tag?.type ?? "");
  const used = !isVague
    ? []
    : target.type === "ObjectPattern"
      ? destructured(target.properties, text, context)
      : body
        ? guessByUse(context.name, body)
        : [];
  const opposites = defaults.flatMap((value) => (typeof value === "boolean" ? [!value] : []));
  const values = distinct([...(used.some(isEntries) ? [] : declared), ...used, ...defaults, ...opposites]);
  const isOptions = !type && /^(opts?|options)$/.test(context.name);
  return { isOptional: isOptional || isOptions, values: values.length > 0 ? values : guessByName(context.name) };
}

function destructured(members: readonly Node[], text: string, context: TypeContext): Expression[] {
  return objectsOf(
    members.flatMap((member) => {
      const key = keyOf(member);
      if (key === undefined || member.type !== "ObjectProperty") return [];
      return { key, ...parameterOf(member.value, { text }, context) };
    }),
  );
}

function closedValue(source: string): Expression[] {
  const snippet = snippetOf(`(${source})`, "value.ts");
  const [statement] = snippet?.program.body ?? [];
  if (!snippet || statement?.type !== "ExpressionStatement") return [];
  const value = readExpression(statement.expression, ({ start, end }) => snippet.text.slice(start ?? 0, end ?? 0));
  return isClosed(value) ? [value] : [];
}
