// The methods that changed code calls and then waits for. What it does once one of them has failed is seldom tested.

import { isFunction, type Visit } from "../../../coverage/outline/syntax.js";

export interface FallibleCall {
  method: string;
  /** What the code calls the method's object. It is empty for `this`. */
  owner: string;
  /** The name by which its callback takes the error. Without one, the call is awaited. */
  errorName: string | undefined;
}

const ERROR_NAME = /^(e|er|err|error|\w+Err(or)?)$/;

export function fallibleCallsIn(visits: readonly Visit[]): FallibleCall[] {
  const calls = visits.flatMap((visit) => fallibleCallAt(visit) ?? []);
  return [...new Map(calls.map((call) => [JSON.stringify(call), call])).values()];
}

function fallibleCallAt({ node, parent }: Visit): FallibleCall | undefined {
  if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression") return undefined;
  const { object, property, computed } = node.callee;
  if (computed || property.type !== "Identifier" || /^(_|(on|once|then|catch)$)/.test(property.name)) return undefined;
  const owner: string = (Object(object).property ?? object).name ?? "";
  const call = { method: property.name, owner };
  if (parent.type === "AwaitExpression") return { ...call, errorName: undefined };
  const last = node.arguments.at(-1);
  const errorName: string = last && isFunction(last) ? (Object(last.params[0]).name ?? "") : "";
  return ERROR_NAME.test(errorName) ? { ...call, errorName } : undefined;
}
