// A class's private members are free to change, so no call is made of them, whoever else has made one.

import { type Expression, isCall, isGet, partsOf, printExpression } from "./expression.js";
import type { Subject } from "./subject.js";
import { privateMembersIn } from "./worker/private-members.js";

export function withoutPrivateMembers(subject: Subject, root: string): Subject {
  const isPrivate = privateMembersIn(root);
  const names = new Map(subject.functions.map(({ callee, name }) => [printExpression(callee), name]));
  const isPrivateStatic = (callee: Expression): boolean =>
    partsOf(callee).some((part) => {
      const owner = isGet(part) && names.get(printExpression(part.of));
      return Boolean(owner && isPrivate(owner, part.get));
    });
  const functions = subject.functions
    .filter(({ callee }) => !isPrivateStatic(callee))
    .map((each) =>
      each.methods ? { ...each, methods: each.methods.filter(([name]) => !isPrivate(each.name, name)) } : each,
    );
  return { ...subject, functions };
}

/** Gives a test of whether an example, such as a test's, reaches into a private member. */
export function privateUseIn({ functions }: Subject, root: string): (call: Expression) => boolean {
  const isPrivate = privateMembersIn(root);
  const classes = new Map(
    functions.flatMap(({ callee, name, methods }) => (methods ? [[printExpression(callee), name]] : [])),
  );
  const classOf = (owner: Expression): string | undefined =>
    classes.get(printExpression(isCall(owner) ? owner.call : owner));
  return (call) =>
    partsOf(call).some((part) => {
      const owner = isGet(part) && classOf(part.of);
      return Boolean(owner && (part.get.startsWith("_") || isPrivate(owner, part.get)));
    });
}
