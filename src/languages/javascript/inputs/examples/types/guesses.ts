// Values for a parameter that has no declared type.

import type { CallExpression, Node } from "@babel/types";
import { type Visit, variableOf, visitsIn } from "../../../../../coverage/outline/syntax.js";
import type { Expression } from "../../../calls/expression.js";
import { CALLBACK } from "../../callbacks.js";

export const TEXT = "a b";

const STRING_MEMBER = /^(char\w+|codePointAt|split|trim\w*|replace\w*|match\w*|to\w+Case|\w+sWith|substr\w*|pad\w+)$/;
const ARRAY_MEMBER = /^(map|filter|forEach|reduce|push|pop|shift|join|some|every|sort|find|flatMap|splice)$/;
const FUNCTION_MEMBER = /^(apply|call|bind)$/;
const TAKES_FUNCTION = /^(then|catch|finally|set(Timeout|Interval|Immediate)|queueMicrotask|nextTick|flatMap|forEach)$/;
const SHARED_MEMBER = /^(length|slice|indexOf|includes|concat|toString|constructor|hasOwnProperty|at)$/;

export const BY_TYPEOF = new Map<unknown, Expression>([
  ["string", TEXT],
  ["number", 1],
  ["boolean", true],
  ["bigint", { code: "1n" }],
  ["function", CALLBACK],
  ["object", { entries: [["a", 1]] }],
]);

const BY_NAME: [RegExp, Expression[]][] = [
  [/^(fn|cb|func|callback|predicate|iteratee|cmp|compare\w*|on[A-Z]\w*)$|(Fn|Callback|[hH]andler)$/, [CALLBACK]],
  [/^(listeners?|middlewares?|fns|handlers|next|done|task|worker)$/, [CALLBACK]],
  [/^(method|verb)$/, ["GET", "POST"]],
  [/^(opts?|options|config|settings|props)$/, [{ entries: [] }]],
  [
    /^(is|has|should|allow|use|no)[A-Z]|^(strict|loose|(en|dis)abled|force|deep|hidden|checked|required)$/,
    [true, false],
  ],
  [/^(n|i|x|y|num|number|start|end|min|max|ms)$|(count|index|size|length|width|depth|limit|offset|digits)$/i, [1]],
  [/^(args|argv|arr|array|list|items|values|keys|words|lines)$/, [["a", "b"]]],
  [/^(obj|object|target|record)$/, [{ entries: [["a", 1]] }]],
  [/^(s|str|string|text|input|src)$|(name|key|path|pattern|prefix|suffix|format)$/i, [TEXT]],
];

export function guessByName(name: string): Expression[] {
  return impliedByName(name) ?? [TEXT, 1];
}

/** Undefined where the name says nothing of the type. */
export function impliedByName(name: string): Expression[] | undefined {
  return BY_NAME.find(([pattern]) => pattern.test(name))?.[1];
}

/** What has this member. Undefined for any that is not a text's, a list's or a function's. */
export function guessByMember(member: string): Expression[] | undefined {
  if (STRING_MEMBER.test(member)) return [TEXT];
  if (ARRAY_MEMBER.test(member)) return [["a", "b"]];
  if (FUNCTION_MEMBER.test(member)) return [CALLBACK];
  return SHARED_MEMBER.test(member) ? [] : undefined;
}

/** What the function's body does with the parameter. It may show nothing. */
export function guessByUse(name: string, body: Node): Expression[] {
  return visitsIn(body)
    .filter((visit) => variableOf(visit) === name)
    .flatMap(valuesForUse);
}

function isCalledThrough({ callee, arguments: [first] }: CallExpression, node: Node): boolean {
  const { name } = Object(callee.type === "MemberExpression" ? callee.property : callee);
  return callee === node || (first === node && TAKES_FUNCTION.test(name));
}

function valuesForUse({ node, parent, above }: Visit): Expression[] {
  if (parent.type === "CallExpression" && isCalledThrough(parent, node)) return [CALLBACK];
  if (parent.type === "SpreadElement" && above?.parent.type === "ObjectExpression") return [{ entries: [] }];
  if (parent.type === "VariableDeclarator" && parent.id.type === "ObjectPattern") return [{ entries: [] }];
  if (parent.type === "ForOfStatement" && parent.right === node) return [["a", "b"]];
  if (parent.type === "UnaryExpression" && parent.operator === "typeof" && above?.parent.type === "BinaryExpression") {
    const { left, right } = above.parent;
    return [left, right].map((side) => BY_TYPEOF.get(Object(side).value)).filter((value) => value !== undefined);
  }
  if (parent.type === "BinaryExpression") {
    const other = parent.left === node ? parent.right : parent.left;
    if (/^[-*/%<>]/.test(parent.operator)) return [1];
    return /^(String|Numeric|Boolean)Literal$/.test(other.type) ? [Object(other).value] : [];
  }
  if (parent.type !== "MemberExpression" || parent.computed || parent.property.type !== "Identifier") return [];
  const member = parent.property.name;
  const implied = guessByMember(member);
  if (implied || !above) return implied ?? [];
  const used = valuesForUse(above);
  const isTested = /^(IfStatement|ConditionalExpression|UnaryExpression)$/.test(above.parent.type);
  const values = used.length > 0 ? used : isTested ? [true] : guessByName(member);
  return values.map((value) => ({ entries: [[member, value]] }));
}
