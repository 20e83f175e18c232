// The checks that vise makes itself, the gate, coverage and fuzzing, and what their replies mean for a round.

import { nameOf, rangesOf } from "../../coverage/line-states.js";
import { type CoverageReply, coverageHeadline } from "../../coverage/reply.js";
import { failureDigest } from "../../reply/digest.js";
import { byCause, type FuzzReply, fuzzHeadline, titleOf } from "../../reply/fuzz.js";
import type { Outcome } from "../../reply/outcome.js";
import { verdictLine } from "../../reply/text.js";
import { clip, listOf } from "../../text/phrases.js";
import { agentCanAct } from "../../verdict/precedence.js";
import type { CheckResult } from "../ports.js";

/** What the gate's reply means for the run. The gate has confirmed each mismatch, so it is never asked again. */
export function resultOfGate(reply: Outcome): CheckResult {
  const summary = verdictLine(reply);
  const { action, detail } = reply.next;
  if (reply.verdict === "green") return { kind: "pass", summary };
  const errors = failureDigest(reply);
  if (agentCanAct(action)) return { kind: "fail", summary, errors };
  return { kind: "halt", summary: `the gate needs a person: ${clip(detail, 600)}`, errors };
}

const ADVICE =
  "You cannot add a probe. Undo the changes that the outcome does not need, and remove code that nothing calls.";

export function coverageCheck(fork: string, percent: number): string {
  return `coverage --since ${fork} --fail-under ${percent}`;
}

export function resultOfCoverage(reply: CoverageReply): CheckResult {
  const summary = coverageHeadline(reply);
  if (reply.exit === 0) return { kind: "pass", summary };
  const missed = (["not_executed", "load_only"] as const).flatMap((state) => {
    const ranges = rangesOf(reply.files, state);
    return ranges.length > 0 ? `${nameOf(state)}: ${listOf(ranges, 40)}` : [];
  });
  return { kind: "fail", summary, errors: [...missed, ...reply.notes.slice(0, 10), ADVICE].join("\n") };
}

const MOST_FINDINGS = 5;
const MOST_PLACES = 20;
const REACH =
  "No difference was found, but these changes were not compared. For each, write a test that reaches it and that also runs on the code that you were given; it needs no assertion. Undo a change that no test can reach.";

export function fuzzCheck(fork: string, seconds: number): string {
  return `fuzz --since ${fork} --time ${seconds} --no-trailers`;
}

/** Fuzzing has confirmed each difference, so it is never asked again. */
export function resultOfFuzz(reply: FuzzReply): CheckResult {
  const summary = fuzzHeadline(reply);
  const { action, detail } = reply.next;
  if (reply.verdict === "clear") return { kind: "pass", summary };
  if (reply.verdict === "red") {
    const causes = byCause(reply.differences);
    const findings = causes.slice(0, MOST_FINDINGS).map(([first]) => {
      const { at, edit = "", observed, diff } = first;
      const cause = at ? [`Your edit at ${listOf(at, 5)}:`, clip(edit, 1000), "It changes this:"] : [];
      return [...cause, clip(titleOf(first), 1000), observed, clip(diff, 1000)].filter(Boolean).join("\n");
    });
    const others = causes.slice(MOST_FINDINGS).flatMap(([{ at = [] }]) => at.slice(0, 1));
    if (others.length > 0) findings.push(`More differences come from ${listOf(others, MOST_PLACES)}.`);
    const advice = "Make each of these inputs give what it gave before (-), and not what it gives now (+).";
    return { kind: "fail", summary, errors: [...findings, advice].join("\n\n") };
  }
  if (reply.unchanged) return { kind: "pass", summary: "there is no changed code to fuzz" };
  const places = reply.not_compared.slice(0, MOST_PLACES).map(({ place, why }) => `${place}: ${why}`);
  const errors = [...(places.length > 0 ? [REACH, ...places] : [detail]), ...reply.notes.slice(0, 10)].join("\n");
  if (action === "fix_probe") return { kind: "fail", summary, errors };
  return { kind: "halt", summary: `fuzzing needs a person: ${clip(detail, 600)}`, errors };
}
