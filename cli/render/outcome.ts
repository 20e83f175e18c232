import type { Envelope } from "../../src/reply/envelope.js";
import { withMovesFolded } from "../../src/reply/moves.js";
import type { AnyOutcome, FailureReply } from "../../src/reply/outcome.js";
import { adviceOnNew, isCut, isNew, ownDetail, verdictLine } from "../../src/reply/text.js";
import { inert } from "../../src/text/inert.js";
import { countOf, signed } from "../../src/text/phrases.js";
import type { Answer } from "../command.js";
import { bold, cyan, dim, green, red, yellow } from "./paint.js";

const MOST_FAILURES = 20;
const MOST_VALUES = 3;

export function nextLine({ next }: Envelope): string {
  return `next: ${bold(next.action)} — ${inert(next.detail)}`;
}

/** The verdict line, the lock, and what to do unless it is green. */
export function summaryLines(outcome: AnyOutcome, subject?: string): string[] {
  const paint = outcome.verdict === "red" ? red : outcome.verdict === "indeterminate" ? yellow : green;
  return [
    bold(paint(verdictLine(outcome, subject))),
    ...(outcome.lock ? [dim(`lock: ${outcome.lock}`)] : []),
    ...(outcome.exit === 0 ? [] : [nextLine(outcome)]),
  ];
}

/** Each failure with its diff. One that the `next:` line tells in full is left to that line. */
export function failureLines(outcome: AnyOutcome, most = MOST_FAILURES): string[] {
  const { failures = {}, next } = withMovesFolded(outcome);
  const entries = Object.entries(failures);
  const [only] = entries.length === 1 ? entries : [];
  if (only && !only[1].diff && !only[1].output && next.detail.endsWith(only[1].detail)) return [];
  const lines = entries.slice(0, most).flatMap(([id, failure]) => oneFailure(id, failure));
  const hidden = entries.length - most;
  if (hidden > 0) lines.push(`… and ${countOf(hidden, "more failure")}; --json lists them all`, "");
  return [...lines, ...adviceOnNew(outcome)];
}

/** What the first few probes that are not recorded yet gave. */
export function newProbeLines(outcome: AnyOutcome): string[] {
  const shown = Object.entries(outcome.failures ?? {}).filter(([, failure]) => isNew(failure) && failure.diff);
  const first = shown.slice(0, MOST_VALUES);
  return [
    ...first.flatMap(([id, failure]) => oneFailure(id, failure)),
    ...adviceOnCuts(
      first.map(([, { diff }]) => diff),
      "`vise verify --full` prints the whole output",
    ),
    ...adviceOnNew(outcome),
  ];
}

function oneFailure(id: string, failure: FailureReply): string[] {
  const heading = `${bold(inert(id))} [${failure.class}] ${inert(withoutRules(failure))}`;
  return [heading, ...diffLines(failure.diff), ...quotedLines(failure.output), ...ruleLines(failure), ""];
}

function withoutRules(failure: FailureReply): string {
  const [detail, rules] = [ownDetail(failure), failure.rules];
  return rules ? detail.slice(0, -rules.length - 1) : detail;
}

function ruleLines({ rules }: FailureReply): string[] {
  return rules ? ["", ...rules.split("\n").map(inert)] : [];
}

/** The engine has already made these lines safe to print. */
export function diffLines(diff: string | undefined): string[] {
  return (diff ? diff.split("\n") : []).map((line) => {
    if (line.startsWith("@@")) return cyan(line);
    if (/^-([ ↪]|$)/.test(line)) return red(line);
    return /^\+([ ↪]|$)/.test(line) ? green(line) : line;
  });
}

/** One line for all the diffs above it, if any of them is cut. */
export function adviceOnCuts(diffs: readonly (string | undefined)[], advice: string): string[] {
  return diffs.some(isCut) ? [dim(`Cut at each …; ${advice}.`)] : [];
}

export function quotedLines(output: string | undefined): string[] {
  return (output ? output.split("\n") : []).map((line) => `${dim("|")} ${line}`);
}

export function metricLines({ metrics = {} }: AnyOutcome): string[] {
  return Object.entries(metrics).map(([id, { base, now, delta, direction, enforce }]) => {
    const change = delta === 0 ? "unchanged" : signed(delta);
    return `metric ${id}: ${base} → ${now} (${change}; ${direction} is better${enforce === "none" ? "" : ", enforced"})`;
  });
}

/** An error of a command that gives no verdict, or a wrong command line. */
export function errorAnswer(reply: AnyOutcome): Answer {
  const output = Object.values(reply.failures ?? {})[0]?.output;
  return { reply, stderr: () => [...quotedLines(output), ...errorLines(reply)] };
}

/** The same for a command that runs probes, so that there may be several failures to list. */
export function failuresAnswer(reply: AnyOutcome): Answer {
  return { reply, stderr: () => [...failureLines(reply), ...errorLines(reply)] };
}

function errorLines({ cmd, next }: AnyOutcome): string[] {
  return [`${cmd === "vise" ? "vise" : `vise ${cmd}`}: ${inert(next.detail)}`, `next: ${next.action}`];
}

export function isMisuse(reply: AnyOutcome): boolean {
  return reply.next.action === "fix_invocation";
}
