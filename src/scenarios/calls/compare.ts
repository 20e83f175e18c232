// Whether two results of one call count as different. A false alarm costs the user's trust.

import { withoutEngineWords } from "../../languages/javascript/calls/engine-errors.js";
import type { CallResult } from "../../languages/javascript/calls/protocol.js";
import { symptomsOf } from "../../languages/javascript/calls/symptoms.js";

/** `kinds` tell the ways to differ apart, such as a new error from a new value. */
export type Comparison =
  { verdict: "same" | "cut-off" } | { verdict: "old-fails" | "unknown" } | { verdict: "differs"; kinds: string[] };

/** Each takes out of a side's text what only tells the checkouts apart, and applies the probe's rules. */
export type Cleaners = readonly [old: (text: string) => string, now: (text: string) => string];

const SAME: Comparison = { verdict: "same" };
/** Only React may call a component or a hook, and either is free to use one more hook. */
const HOOK_OUTSIDE_RENDER = /Invalid hook call\.|properties of null \(reading 'use(?:[A-Z]\w*)?'\)/;
const STACK_LINE = /^ *" +at .*\n/gm;
/** Bundlers make names unique as `_Parser` or `Parser$1`. The name opens a value, after its key if it has one. */
const BUNDLED_CLASS = /^((?: *"(?:[^"\\]|\\.)*": |[^"\n]*?)class )_*(\w+)(?:\$\d+)?/gm;

export function compareResults(old: CallResult, now: CallResult, [cleanOld, cleanNow]: Cleaners): Comparison {
  if (old.problem?.kind === "cut-off" || now.problem?.kind === "cut-off") return { verdict: "cut-off" };
  if (old.problem)
    return { verdict: old.problem.kind === "hangs" || old.problem.kind === "crashes" ? "old-fails" : "unknown" };
  if (now.problem?.kind === "reads-outside" || now.problem?.kind === "unserializable") return { verdict: "unknown" };
  if (now.problem) return { verdict: "differs", kinds: [now.problem.kind] };
  if (HOOK_OUTSIDE_RENDER.test(old.text) || HOOK_OUTSIDE_RENDER.test(now.text)) return { verdict: "cut-off" };
  if (old.text === now.text) return SAME;
  const [before, after] = [essenceOf(cleanOld(old.text)), essenceOf(cleanNow(now.text))];
  return before === after ? SAME : { verdict: "differs", kinds: symptomsOf(before, after) };
}

export function textOf({ text, problem }: CallResult): string {
  return text ?? `${problem.kind === "hangs" ? "it hangs" : problem.cause}\n`;
}

export function essenceOf(text: string): string {
  return withoutEngineWords(text.replace(STACK_LINE, "").replace(BUNDLED_CLASS, "$1$2"));
}
