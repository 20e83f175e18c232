import { isatty } from "node:tty";
import type { Decision, ReviewItem } from "../../src/actions/review/items.js";
import { type ReviewReply, review } from "../../src/actions/review/review.js";
import { forOperator, Refusal } from "../../src/model/failure.js";
import { inert } from "../../src/text/inert.js";
import { countOf, listOf } from "../../src/text/phrases.js";
import { type Answer, type Invocation, jobsOf } from "../command.js";
import { failureLines, nextLine, summaryLines } from "../render/outcome.js";
import { bold, dim, green, red, yellow } from "../render/paint.js";
import { clearProgress } from "../render/progress.js";
import { walk } from "../review/walk.js";

export default async function reviewCommand(call: Invocation): Promise<Answer> {
  if (!isatty(0) || !isatty(2)) {
    const remedy = "run `vise record --preview`, then `vise record --accept DIGEST` with the digest that it prints";
    throw new Refusal("operator-review", forOperator("review needs a terminal", remedy));
  }
  const decide = (items: readonly ReviewItem[]): Promise<Decision[] | undefined> => {
    clearProgress();
    return walk(items);
  };
  const reply = await review({ ...call.common, jobs: jobsOf(call), decide });
  return {
    reply,
    stdout: () => ("verdict" in reply ? [...failureLines(reply), ...summaryLines(reply, "REVIEW")] : linesOf(reply)),
  };
}

function linesOf(reply: ReviewReply): string[] {
  const paints = [
    ["accepted", green],
    ["rejected", red],
    ["skipped", yellow],
  ] as const;
  return [
    ...paints.flatMap(([state, paint]) =>
      reply[state].length > 0 ? `${paint(state)}: ${inert(listOf(reply[state], 10))}` : [],
    ),
    ...(reply.notes ?? []).map((note) => `${yellow("note:")} ${inert(note)}`),
    ...(reply.lock === undefined
      ? [bold(`REVIEWED — ${countOf(reply.accepted.length, "cause")} accepted`)]
      : [
          bold(`REVIEWED — ${reply.written ? "the baseline was written" : "nothing written"}`),
          dim(`lock: ${reply.lock}`),
        ]),
    nextLine(reply),
  ];
}
