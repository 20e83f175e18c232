// Calls that nobody wrote as examples, but that the source promises to handle: it makes them, or has a branch for them.

import { resolve } from "node:path";
import type { Node } from "@babel/types";
import { append } from "../../../../util/lists.js";
import { type Call, type Expression, isEntries, printExpression, UNDEFINED } from "../../calls/expression.js";
import { callsInChain, functionOf, typeOf } from "../contract.js";
import { replaced } from "../vary-call.js";
import type { ExampleSite } from "./example-source.js";
import { overloadsOf } from "./from-types.js";
import { type Callee, callersOf } from "./implied/callers.js";
import { type Handled, handledValues, ITEM, type Place } from "./implied/handled-values.js";
import { type Declaration, type Declarations, declarationsOf } from "./types/declarations.js";
import { TEXT } from "./types/guesses.js";
import { signaturesOf } from "./types/signatures.js";
import { distinct } from "./types/type-values.js";

/** A call, and the chain that it is part of. */
type Use = { call: Call; chain: Expression };

const MOST_EACH = 40;

/** Each is one of the given calls with other arguments. Those of a function that has only `guesses` are guesses too. */
export function impliedCalls(
  { root, subject, signal }: ExampleSite,
  examples: readonly Expression[],
  guesses: readonly Expression[],
): { examples: Expression[]; guesses: Expression[] } {
  const implied = { examples: [] as Expression[], guesses: [] as Expression[] };
  const [written, guessed] = [usesByFunction(examples), usesByFunction(guesses)];
  const add = (name: string, listsFor: (uses: Use[], base: Expression[]) => Expression[][]): void => {
    const uses = written.get(name) ?? guessed.get(name) ?? [];
    const base = uses.reduce(
      (most, use) => (use.call.args.length > most.call.args.length ? use : most),
      uses[0] as Use,
    );
    if (!base) return;
    const calls = listsFor(uses, base.call.args).map((args) => replaced(base.chain, base.call, { ...base.call, args }));
    implied[written.has(name) ? "examples" : "guesses"].push(...distinct(calls).slice(0, MOST_EACH));
  };

  const byModule = new Map<string, Declarations>();
  const callees = subject.functions.map((each): Callee => {
    signal?.throwIfAborted();
    const declarations = byModule.get(each.from) ?? declarationsOf(root, each.from, resolve(root, each.file));
    byModule.set(each.from, declarations);
    const calleesOf = (callee: Node): Declaration[] => {
      const { name, object, property } = Object(callee);
      if (object?.type === "ThisExpression") return overloadsOf(each, declarations, property.name);
      const found = declarations(name ?? `${object?.name}.${property?.name}`);
      return found.flatMap((declaration) => signaturesOf(declaration, declarations, []));
    };
    for (const method of [undefined, ...(each.methods ?? []).map(([name]) => name)]) {
      const handled = overloadsOf(each, declarations, method).flatMap((found) =>
        handledValues(found, calleesOf, declarations),
      );
      add(printExpression(each.callee) + (method ? `()${method}` : ""), (uses, base) => listsWith(handled, uses, base));
    }
    return { ...each, declarations: overloadsOf(each, declarations) };
  });

  for (const [{ callee }, calls] of callersOf(root, callees)) {
    add(printExpression(callee), (_, base) =>
      calls.flatMap((shown) => {
        const known = shown.map(([first], index) => [first, base[index]].find((value) => value !== undefined));
        const firsts = known.map((value) => (value === undefined ? UNDEFINED : value));
        return [firsts, ...shown.flatMap((values, index) => values.map((value) => firsts.with(index, value)))];
      }),
    );
  }
  return implied;
}

function usesByFunction(chains: readonly Expression[]): Map<string, Use[]> {
  const uses = new Map<string, Use[]>();
  for (const chain of chains) for (const call of callsInChain(chain)) append(uses, functionOf(call), { call, chain });
  return uses;
}

/** For each place, one list of arguments for each type that is handled there and that no call has. */
function listsWith(handled: readonly Handled[], uses: readonly Use[], base: Expression[]): Expression[][] {
  const byPlace = new Map<string, Handled[]>();
  for (const each of handled) append(byPlace, JSON.stringify(each.place), each);
  return [...byPlace.values()].flatMap((all) => {
    const { place } = all[0] as Handled;
    const seen = uses.flatMap(({ call }) => valuesAt(call.args[place[0]], place.slice(1))).map(typeOf);
    const tested = all.flatMap(({ test, values }) => (test === "type" ? values.map(typeOf) : []));
    const isFlag = seen.length === 0 && all.every(({ test }) => test === "truth");
    // The branch for every other type needs one too, unless a call has one.
    const isOneSided = new Set(tested).size === 1 && seen.every((type) => tested.includes(type));
    const others = [...(isFlag ? [true] : []), ...(isOneSided ? [tested.includes("string") ? 1 : TEXT] : [])];
    const byType = new Map([...all.flatMap(({ values }) => values), ...others].map((value) => [typeOf(value), value]));
    return [...byType].flatMap(([type, value]) => (seen.includes(type) ? [] : withArgument(base, place, value)));
  });
}

function valuesAt(value: Expression | undefined, [step, ...rest]: readonly (string | number)[]): Expression[] {
  if (value === undefined) return [];
  if (step === undefined) return [value];
  if (step === ITEM) return Array.isArray(value) ? value.flatMap((item) => valuesAt(item, rest)) : [];
  return isEntries(value) ? valuesAt(new Map(value.entries).get(String(step)), rest) : [];
}

function withArgument(args: readonly Expression[], [index, ...steps]: Place, value: Expression): Expression[][] {
  const argument = withValue(args[index], steps, value);
  const padded = [...args, ...Array<Expression>(Math.max(0, index + 1 - args.length)).fill(UNDEFINED)];
  return argument === undefined ? [] : [padded.with(index, argument)];
}

/** Undefined where the steps lead into something that is no literal object or list. */
function withValue(
  whole: Expression | undefined,
  [step, ...rest]: readonly (string | number)[],
  value: Expression,
): Expression | undefined {
  if (step === undefined) return value;
  const start = whole ?? (step === ITEM ? [] : { entries: [] });
  const part = withValue(valuesAt(start, [step])[0], rest, value);
  if (part === undefined) return undefined;
  if (step === ITEM) return Array.isArray(start) ? [...start, part] : undefined;
  return isEntries(start) ? { entries: [...new Map(start.entries).set(String(step), part)] } : undefined;
}
