// A few calls of every function, from its declared types and defaults, or else from its parameters' names and uses.

import { resolve } from "node:path";
import type { Expression } from "../../calls/expression.js";
import type { SubjectFunction } from "../../calls/subject.js";
import { functionOf } from "../contract.js";
import type { ExampleSite, Examples } from "./example-source.js";
import { type Declaration, type Declarations, declarationsOf, filesReachedFrom } from "./types/declarations.js";
import { TEXT } from "./types/guesses.js";
import { innerSignatures, type Signatures } from "./types/inner-signatures.js";
import { argumentListsOf, isTyped, signaturesOf } from "./types/signatures.js";
import { distinct } from "./types/type-values.js";

/** `untyped` names the functions whose arguments are only guessed. */
export async function examplesFromTypes({
  root,
  subject,
  signal,
}: ExampleSite): Promise<Examples & { untyped: string[]; signatures: Signatures }> {
  const untyped = new Set<string>();
  const byModule = new Map<string, Declarations>();
  const signatures: Signatures = {};
  const calls = subject.functions.flatMap((each) => {
    signal?.throwIfAborted();
    const declarations = byModule.get(each.from) ?? declarationsOf(root, each.from, resolve(root, each.file));
    if (!byModule.has(each.from))
      Object.assign(signatures, innerSignatures(filesReachedFrom(resolve(root, each.file)), declarations));
    byModule.set(each.from, declarations);
    return callsOf(each, declarations, untyped);
  });
  return { calls, unwritable: 0, notes: [], untyped: [...untyped], signatures };
}

/** The declarations of a function or constructor, or of one method of its instances. */
export function overloadsOf(
  { path, name }: SubjectFunction,
  declarations: Declarations,
  method?: string,
): Declaration[] {
  const signatures = ([owner = "", ...members]: readonly string[]): Declaration[] => [
    ...declarations(owner).flatMap((found) => signaturesOf(found, declarations, members)),
    ...(members.length === 0 ? [] : signatures([`${owner}.${members[0]}`, ...members.slice(1)])),
  ];
  // What a namespace or another module holds is declared without the steps that lead to it.
  const paths = [...path.map((_, at) => path.slice(at)), [name]];
  return paths.map((steps) => signatures(method ? [...steps, method] : steps)).find((found) => found.length > 0) ?? [];
}

function callsOf(each: SubjectFunction, declarations: Declarations, untyped: Set<string>): Expression[] {
  const { callee, length, methods } = each;
  const callsWith = (call: Expression, overloads: Declaration[], count: number, isNew = false): Expression[] => {
    if (!overloads.some(isTyped)) untyped.add(functionOf({ call, args: [] }));
    // An implementation's own signature is hidden by its overloads.
    const declared = overloads.filter(({ node }) => !("body" in node));
    const lists = (declared.length > 0 ? declared : overloads).map((found) => argumentListsOf(found, declarations));
    const guessed = [TEXT, 1].map((value) => Array<Expression>(count).fill(value));
    const all = lists.length > 0 ? [...lists.flatMap((list) => list.slice(0, 1)), ...lists.flat()] : guessed;
    return distinct(all.map((args) => ({ call, args, ...(isNew && { isNew }) })));
  };

  const own = callsWith(callee, overloadsOf(each, declarations), length, methods !== undefined);
  const [instance = callee] = own;
  const ofMethods = (methods ?? []).flatMap(([get, count]) =>
    callsWith({ get, of: instance }, overloadsOf(each, declarations, get), count),
  );
  return [...own, ...ofMethods];
}
