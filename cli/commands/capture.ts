import { capture } from "../../src/actions/capture/capture.js";
import { REASONS } from "../../src/actions/capture/screen.js";
import { inert } from "../../src/text/inert.js";
import { countOf, listOf } from "../../src/text/phrases.js";
import { type Answer, type Invocation, searchOptionsOf } from "../command.js";
import { failuresAnswer, nextLine } from "../render/outcome.js";
import { bold, dim } from "../render/paint.js";

export default async function captureCommand(call: Invocation): Promise<Answer> {
  const id = call.operands.length > call.afterDashes.length ? call.operands[0] : undefined;
  const reply = await capture({
    ...call.common,
    ...searchOptionsOf(call),
    id,
    propose: call.has("propose"),
    sandbox: !call.has("no-sandbox"),
  });
  if ("verdict" in reply) return failuresAnswer(reply);
  const { file, calls, added, uncalled, branches, left_out, notes } = reply;
  const share = branches.total === 0 ? "" : ` (${Math.floor((100 * branches.reached) / branches.total)}%)`;
  const stdout = (): string[] => [
    ...notes.map((note) => `${dim("note:")} ${inert(note)}`),
    ...Object.entries(left_out).flatMap(([reason, count]) =>
      count > 0 ? `${dim("left out:")} ${countOf(count, "call")} that ${REASONS[reason as keyof typeof REASONS]}` : [],
    ),
    ...(uncalled.length > 0 ? [`${dim("no call:")} ${inert(listOf(uncalled, 20))}`] : []),
    bold(
      inert(
        `CAPTURE — ${countOf(calls, "call")} in ${file}, ${added} new; ${branches.reached}/${branches.total} branches reached${share}`,
      ),
    ),
    nextLine(reply),
  ];
  return { reply, stdout };
}
