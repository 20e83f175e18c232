// What a list can take from the other lists that have its role, as the flags of a command can.

import type { ArrayExpression, Node } from "@babel/types";
import type { Visit } from "../../../../coverage/outline/syntax.js";
import { WEIGHTS } from "../../../../scenarios/tests/weights.js";
import type { ChangeHints } from "../../change/hints.js";
import type { TestFile } from "./test-body.js";

/** An item, alone or with the next, since a flag may need its value. */
export interface Borrowable {
  first: string;
  code: string;
  weight: number;
}

const byFile = new WeakMap<TestFile, Map<string, Borrowable[]>>();

/** `own` is the source of the list's own items. */
export function borrowableItems(file: TestFile, list: Visit, own: readonly string[], hints: ChangeHints): Borrowable[] {
  const role = file.roleOf(list);
  if (role === undefined) return [];
  const byRole = byFile.get(file) ?? new Map<string, Borrowable[]>();
  const all = byRole.get(role) ?? itemsWithRole(file, role, hints);
  byFile.set(file, byRole.set(role, all));
  return all.filter(({ first }) => !own.includes(first));
}

function itemsWithRole(file: TestFile, role: string, hints: ChangeHints): Borrowable[] {
  const lists = file.withRole(role).filter((node): node is ArrayExpression => node.type === "ArrayExpression");
  const all = lists.flatMap(({ elements }) => {
    const codes = elements.map((item) => codeOfConstant(file, item));
    return codes.flatMap((first, at) => {
      if (first === undefined) return [];
      const [weight, next] = [WEIGHTS.relevance[hints.relevanceOf([first])], codes[at + 1]];
      return [first, ...(next === undefined ? [] : [`${first}, ${next}`])].map((code) => ({ first, code, weight }));
    });
  });
  return [...new Map(all.map((each) => [each.code, each])).values()];
}

/** Undefined where it would not mean the same in another test. */
export function codeOfConstant(file: TestFile, node: Node | null): string | undefined {
  return node && isConstant(node) ? file.textOf(node) : undefined;
}

function isConstant(node: Node | null): boolean {
  if (node?.type === "ArrayExpression") return node.elements.every(isConstant);
  if (node?.type === "ObjectExpression") return node.properties.every(isConstant);
  if (node?.type === "ObjectProperty") return !node.computed && isConstant(node.value);
  return /(?<!Template)Literal$/.test(node?.type ?? "");
}
