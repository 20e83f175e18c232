// Values that hold one object twice, or hold themselves. No literal can, so a function ties the literal's parts together:
// `((shared) => { shared.b = shared.a; return shared; })({ a: {}, b: {} })`.

import { type Call, type Expression, isCall, isCode, printExpression } from "../calls/expression.js";

/** It is also the function's parameter, by which such a value is known again in a calls file. */
export type Identity = "shared" | "cyclic";

export type Path = readonly (string | number)[];

/** The place at the first path is given the object at the second. */
export type Link = readonly [place: Path, object: Path];

export function linked(identity: Identity, literal: Expression, links: readonly Link[]): Expression {
  if (links.length === 0) return literal;
  const print = (path: Path): string =>
    path.reduce<string>(
      (name, key) => (typeof key === "number" ? `${name}[${key}]` : printExpression({ get: key, of: { name } })),
      identity,
    );
  const statements = links.map(([place, object]) => `${print(place)} = ${print(object)};`).join(" ");
  return { call: { code: `(${identity}) => { ${statements} return ${identity}; }` }, args: [literal] };
}

/** Takes apart what `linked` has made. */
export function unlinked(value: Expression): { identity: Identity; literal: Expression; call: Call } | undefined {
  if (!isCall(value) || !isCode(value.call) || value.args.length !== 1) return undefined;
  const identity = /^\(?(shared|cyclic)\)? =>/.exec(value.call.code)?.[1] as Identity | undefined;
  return identity && { identity, literal: value.args[0] as Expression, call: value };
}

/** The same cycle, which then no longer passes through the top of the value. */
export function belowTop(cyclic: Expression): Expression {
  return { call: { code: "(cyclic) => ({ a: cyclic })" }, args: [cyclic] };
}
