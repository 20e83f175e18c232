// The simpler forms of a call, for shrinking it.

import { simplerTexts, withoutRanges } from "../../../search/simpler.js";
import { withItemVaried } from "../../../util/lists.js";
import {
  type Call,
  type Expression,
  isCall,
  isCode,
  isEntries,
  isGet,
  isName,
  isSteps,
  partsOf,
  type Step,
  type Steps,
  withParts,
} from "../calls/expression.js";
import { callsInChain, onStart, typeOf } from "./contract.js";
import { unlinked } from "./identity.js";
import { replaced } from "./vary-call.js";

/** Cutting "comma" to "" may keep the fault, but makes the input look invalid. */
const OPTION_VALUE = /^[a-z-]{3,16}$/;

/** The boldest cuts come first. */
export function* smallerCalls(expression: Expression): Generator<Expression> {
  if (isSteps(expression)) return yield* smallerSteps(expression);
  const calls = callsInChain(expression);
  yield* calls.flatMap(({ args }) => partsOf(args).filter(isCall));
  for (const call of calls.slice(1, -1)) if (isGet(call.call)) yield replaced(expression, call, call.call.of);
  for (const call of calls) for (const smaller of smallerArguments(call)) yield replaced(expression, call, smaller);
}

function* smallerSteps({ steps: [first, ...rest] }: Steps): Generator<Expression> {
  if (!first) return;
  const used = new Set(rest.flatMap(({ value }) => partsOf(value).flatMap((part) => (isName(part) ? part.name : []))));
  if (rest.length <= 1) yield rest[0] ? onStart(rest[0].value, first) : first.value;
  for (const fewer of withoutRanges(rest)) if (fewer.length > 0) yield { steps: [first, ...fewer] };
  if (rest.some(({ name }) => name !== undefined && !used.has(name)))
    yield { steps: [first, ...rest.map((step) => (used.has(step.name ?? "") ? step : { value: step.value }))] };
  // A function that is written where it is used can be cut like any other argument.
  for (const [at, { name, value }] of rest.entries())
    if (name !== undefined && isCode(value)) {
      const others = rest.toSpliced(at, 1).map((step) => ({ ...step, value: withValue(step.value, name, value) }));
      yield { steps: [first, ...others] };
    }
  const smallerStep = function* (step: Step): Generator<Step> {
    for (const call of callsInChain(step.value))
      for (const smaller of smallerArguments(call)) yield { ...step, value: replaced(step.value, call, smaller) };
  };
  for (const steps of withItemVaried([first, ...rest], smallerStep)) yield { steps };
}

function withValue(expression: Expression, name: string, value: Expression): Expression {
  if (isName(expression)) return expression.name === name ? value : expression;
  return withParts(expression, (part) => withValue(part, name, value));
}

function* smallerArguments(call: Call): Generator<Call> {
  const { args } = call;
  if (args.length > 0) yield { ...call, args: args.slice(0, -1) };
  for (const smaller of withItemVaried(args, smallerValues)) yield { ...call, args: smaller };
}

function* smallerValues(value: Expression): Generator<Expression> {
  const tied = unlinked(value);
  if (tied) yield tied.literal;
  if (typeof value === "string") yield* simplerTexts(value);
  else if (typeof value === "number") {
    const rounder = [0, 1, -1, Number(value.toPrecision(1)), Math.trunc(value), Math.trunc(value / 10)];
    yield* rounder.filter((number) => !Object.is(number, -0) && String(number).length < String(value).length);
  } else if (typeOf(value) === "number") yield 0;
  else if (Array.isArray(value)) {
    yield* withoutRanges(value);
    yield* withItemVaried(value, smallerValues);
  } else if (isCall(value)) yield* smallerArguments(value);
  else if (isEntries(value)) {
    for (const entries of withoutRanges(value.entries)) yield { entries };
    for (const [at, [key, member]] of value.entries.entries()) {
      const isOption = typeof member === "string" && OPTION_VALUE.test(member);
      for (const smaller of isOption ? [] : smallerValues(member))
        yield { entries: value.entries.with(at, [key, smaller]) };
      const isFree = key.length > 1 && value.entries.every(([other]) => other !== "a");
      if (isFree) yield { entries: value.entries.with(at, ["a", member]) };
    }
  }
}
