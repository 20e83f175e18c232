import { add } from "../../src/actions/add/add.js";
import { inert } from "../../src/text/inert.js";
import type { Answer, Invocation } from "../command.js";
import { errorAnswer, failureLines, isMisuse, nextLine } from "../render/outcome.js";

export default async function addCommand({ common, operands, has, value }: Invocation): Promise<Answer> {
  const [id = "", ...command] = operands;
  const reply = await add({
    ...common,
    id,
    command,
    each: value("each"),
    eachLine: value("each-line"),
    propose: has("propose"),
  });
  if ("verdict" in reply) {
    if (isMisuse(reply)) return errorAnswer(reply);
    return { reply, stderr: () => [...failureLines(reply), "nothing was added", nextLine(reply)] };
  }
  const failing = reply.exits.filter((exit) => exit !== 0);
  const { each, each_line, run } = reply.probe;
  const variable = each === undefined ? "VISE_LINE" : "VISE_CASE";
  const ignoresCase = (each ?? each_line) !== undefined && !run.includes(variable);
  const stdout = (): string[] => [
    `added to ${reply.file}:`,
    "",
    ...reply.toml.split("\n").map(inert),
    "",
    ...(failing.length > 0 ? [`note: it exits ${failing.join(" or ")}, and recording will freeze that`] : []),
    ...(ignoresCase
      ? [`note: the command does not name $${variable}; unless its program reads that, every case is the same`]
      : []),
    nextLine(reply),
  ];
  return { reply, stdout };
}
