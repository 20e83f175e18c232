// Callbacks that fail, take their time, or call back in turn. Code that takes a function has most of its faults there.

import type { Random } from "../../../search/random.js";
import { type Code, type Expression, isCode } from "../calls/expression.js";

/** Stands for a function of which nothing more is known. */
export const CALLBACK: Code = { code: "(value) => value" };

const FAILURE = 'throw new Error("a");';
const RESULTS = ["value", "value", "undefined", "false", "true", "null", "0"];
const DELAYS = [10, 100, 1000, 60_000];
const LAST_FUNCTION = '(...args) => args.findLast((each) => typeof each === "function")';
/** The form that declared types give. */
const PLAIN = /^(?:async )?\((?:item)?\) => ([^{].*)$/;

/** Each is given the source of its result. Later calls of the last one end sooner, which shows what rests on their order. */
const PROMISING: readonly ((result: string, delay: number) => string)[] = [
  (result) => `async (value) => ${result}`,
  () => `async () => { ${FAILURE} }`,
  (result) => `((calls) => async (value) => { if (calls++ < 1) ${FAILURE} return ${result}; })(0)`,
  (result, delay) => `(value) => new Promise((done) => setTimeout(done, ${delay}, ${result}))`,
  (result, delay) => `((ms) => (value) => new Promise((done) => setTimeout(done, (ms /= 2), ${result})))(${delay})`,
];

export function isFunctionCode(value: Expression): value is Code {
  return isCode(value) && /^(async\b|function\b|[\w$]+\s*=>|\([^)]*\)\s*=>)/.test(value.code);
}

/** Another function for a place in which the `known` values have stood. Any function may throw, and these say what else it may do. */
export function callbackLike(known: readonly Expression[], random: Random): Code {
  const codes = known.filter(isFunctionCode).map(({ code }) => code);
  const declared = codes.flatMap((code) => PLAIN.exec(code)?.[1]?.replace(/^item$/, "value") ?? []);
  const isFree = declared.length === 0 && codes.includes(CALLBACK.code);
  const result = random.pick(isFree ? RESULTS : declared.length > 0 ? declared : ["value"]);
  const mayPromise = isFree || codes.some((code) => /\basync\b|\bPromise\b/.test(code));
  const mayCallBack = isFree || codes.some((code) => /\b(next|done|cb|callback)\(/.test(code));
  const code = random.pick([
    `() => { ${FAILURE} }`,
    ...(isFree ? [`(value) => ${result}`] : []),
    ...(mayPromise ? PROMISING.map((write) => write(result, random.pick(DELAYS))) : []),
    ...(mayCallBack ? [`${LAST_FUNCTION}?.()`, `${LAST_FUNCTION}?.(new Error("a"))`] : []),
  ]);
  return { code, digest: code };
}
