import { merge } from "../../src/actions/merge/merge.js";
import { inert } from "../../src/text/inert.js";
import { countOf, listOf } from "../../src/text/phrases.js";
import type { Answer, Invocation } from "../command.js";
import { errorAnswer, nextLine } from "../render/outcome.js";
import { bold, yellow } from "../render/paint.js";

const MOST_NAMED = 50;

export default async function mergeCommand({ common }: Invocation): Promise<Answer> {
  const reply = await merge(common);
  if ("verdict" in reply) return errorAnswer(reply);
  const { joined, restored, disputed } = reply;
  const done = [
    ...(joined.length > 0 ? [`joined ${listOf(joined, 10)}`] : []),
    ...(restored > 0 ? [`brought back ${countOf(restored, "blob")}`] : []),
  ];
  const stdout = (): string[] => [
    ...(disputed.length > 0 ? [`${yellow("both sides changed:")} ${inert(listOf(disputed, MOST_NAMED))}`] : []),
    bold(inert(`MERGE — ${done.join("; ") || "nothing to join or bring back"}`)),
    nextLine(reply),
  ];
  return { reply, stdout };
}
