import { diff, diffHeadline } from "../../src/actions/diff.js";
import { inert } from "../../src/text/inert.js";
import { shellWord } from "../../src/text/shell-words.js";
import type { Answer, Invocation } from "../command.js";
import { adviceOnCuts, diffLines, errorAnswer } from "../render/outcome.js";
import { bold } from "../render/paint.js";

export default async function diffCommand(call: Invocation): Promise<Answer> {
  const reply = await diff({
    cwd: call.common.cwd,
    ref: call.operands[0],
    all: call.has("all"),
    full: call.has("full"),
    report: call.value("report"),
  });
  if ("verdict" in reply) return errorAnswer(reply);
  return {
    reply,
    stdout: () => [
      ...diffLines(reply.review_diff && `${reply.review_diff}\n`),
      ...adviceOnCuts(
        [reply.review_diff],
        `\`vise diff ${inert(shellWord(reply.ref))} --full\` prints the whole diffs`,
      ),
      bold(inert(diffHeadline(reply))),
    ],
  };
}
