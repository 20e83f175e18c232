import { nameOf, rangesOf } from "../../coverage/line-states.js";
import { type CoverageReply, coverageHeadline } from "../../coverage/reply.js";
import { listOf } from "../../text/phrases.js";
import type { CheckResult } from "../ports.js";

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
