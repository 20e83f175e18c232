// What instrumented code calls. Every function gives back what it was given, unless its decision is the inverted one.

import { stop } from "../worker/incidents.js";
import { SITES_PER_THREAD } from "./rewriter.js";
import { EMPTY_STRING, EQUAL, FALSE, JUST_ABOVE, JUST_BELOW, OUTCOMES, PLAIN_FALSE, TRUE, ZERO } from "./sites.js";

const MOST_OPERANDS = 48;
const NONE = -1;
const ENDLESS = { kind: "hangs", cause: "it did not end", remedy: "make it end" } as const;

/** By slot, which is a site's number times `OUTCOMES`, plus an outcome. */
export const counts = new Uint32Array(2 * SITES_PER_THREAD * OUTCOMES);
/** The slots whose count is not zero, as far as `run.touched` says. An array that grows would be made anew for each call. */
export const touched = new Uint32Array(counts.length);

export const run = {
  touched: 0,
  steps: 0,
  mostSteps: Infinity,
  /** The slot at which the code is made to go the other way. */
  inverted: NONE,
  operands: undefined as Map<number, [string | number, string | number]> | undefined,
};

const lefts = new Map<number, unknown>();
let [leftSite, leftValue]: [number, unknown] = [NONE, undefined];
let edge = NONE;

export function startRun(mostSteps: number, inverted = NONE, collectsOperands = false): void {
  for (let at = 0; at < run.touched; at++) counts[touched[at] as number] = 0;
  run.touched = 0;
  run.steps = 0;
  run.mostSteps = mostSteps;
  run.inverted = inverted;
  run.operands = collectsOperands ? new Map() : undefined;
  [leftSite, edge] = [NONE, NONE];
}

function count(slot: number): number {
  const before = counts[slot] as number;
  counts[slot] = before + 1;
  if (before === 0) touched[run.touched++] = slot;
  if (++run.steps > run.mostSteps) stop(ENDLESS);
  return slot;
}

function emptyOutcome(value: unknown): number {
  return value === "" ? EMPTY_STRING : value === false ? PLAIN_FALSE : ZERO;
}

function decide(site: number, value: unknown): unknown {
  const slot = count(site * OUTCOMES + (value ? TRUE : FALSE));
  if (run.inverted === NONE) return value;
  const isInverted = slot === run.inverted || edge === run.inverted;
  edge = NONE;
  return isInverted ? !value : value;
}

/** The left side that `left` was given at this site. Comparisons nest, so it may no longer be the latest. */
function takeLeft(site: number, right: unknown): unknown {
  const left = leftSite === site ? leftValue : lefts.get(site);
  leftSite = NONE;
  const isUsable = run.operands && typeof left === typeof right && left !== right && run.operands.size < MOST_OPERANDS;
  if (isUsable && (typeof left === "string" ? left.length < 200 : Number.isFinite(left) && Number.isFinite(right))) {
    run.operands?.set(site, [left as string | number, right as string | number]);
  }
  return left;
}

export const counters = {
  kept: undefined as unknown,

  ran: (site: number): boolean => count(site * OUTCOMES) !== run.inverted,

  test(site: number, value: unknown): unknown {
    if (value === "" || value === 0) edge = count(site * OUTCOMES + emptyOutcome(value));
    return decide(site, value);
  },

  left(site: number, value: unknown): unknown {
    if (leftSite !== NONE) lefts.set(leftSite, leftValue);
    leftSite = site;
    leftValue = value;
    return value;
  },

  right(site: number, value: unknown): unknown {
    takeLeft(site, value);
    return value;
  },

  /** The right side of `<` and its like. */
  bound(site: number, value: unknown): unknown {
    const left = takeLeft(site, value);
    const gap = typeof left === "number" && typeof value === "number" ? left - value : left === value ? 0 : undefined;
    const outcome = gap === 0 ? EQUAL : gap === -1 ? JUST_BELOW : gap === 1 ? JUST_ABOVE : undefined;
    edge = outcome === undefined ? NONE : count(site * OUTCOMES + outcome);
    return value;
  },

  /** The result of `replace`, which counts only where it has changed the text. */
  replaced(site: number, value: unknown): unknown {
    const text = takeLeft(site, undefined);
    if (typeof text !== "string" || text === value) return value;
    return counters.ran(site) ? value : text;
  },

  or(site: number, value: unknown): unknown {
    const isEmpty = !value && value !== undefined && value !== null;
    counters.kept = value;
    const tested = decide(site, value);
    edge = isEmpty ? count(site * OUTCOMES + emptyOutcome(value)) : NONE;
    return tested;
  },

  /** Whether this `||` is to keep its left side, as `??` would. */
  keeps(): boolean {
    const isKept = edge !== NONE && edge === run.inverted;
    edge = NONE;
    return isKept;
  },

  orIfNullish(site: number, value: unknown): unknown {
    const isThere = value !== undefined && value !== null;
    const slot = count(site * OUTCOMES + (isThere ? TRUE : FALSE));
    const empty = isThere && !value ? count(site * OUTCOMES + emptyOutcome(value)) : slot;
    if (slot !== run.inverted && empty !== run.inverted) return value;
    return isThere ? undefined : false;
  },
};
