import { add } from "../../src/actions/add/add.js";
import { addCalls } from "../../src/actions/add/add-calls.js";
import { misuse } from "../../src/model/failure.js";
import type { Outcome } from "../../src/reply/outcome.js";
import { inert } from "../../src/text/inert.js";
import type { Answer, Invocation } from "../command.js";
import { errorAnswer, failureLines, isMisuse, nextLine } from "../render/outcome.js";

export default async function addCommand(invocation: Invocation): Promise<Answer> {
  if (invocation.has("call")) return addCallsCommand(invocation);
  const { common, operands, has, value } = invocation;
  const [id = "", ...command] = operands;
  const reply = await add({
    ...common,
    id,
    command,
    each: value("each"),
    eachLine: value("each-line"),
    propose: has("propose"),
  });
  if ("verdict" in reply) return refusal(reply);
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

async function addCallsCommand({ common, operands, has, values }: Invocation): Promise<Answer> {
  const [id = "", ...command] = operands;
  if (command.length > 0 || has("each") || has("each-line")) {
    throw misuse("add", "--call takes the place of a command and its cases", "put the whole call in single quotes");
  }
  const reply = await addCalls({ ...common, id, calls: values("call"), propose: has("propose") });
  if ("verdict" in reply) return refusal(reply);
  const linesOf = (text: string): string[] => text.trimEnd().split("\n").map(inert);
  const stdout = (): string[] => [
    `added to ${inert(reply.file)}:`,
    "",
    ...linesOf(reply.source),
    "",
    ...Object.entries(reply.results).flatMap(([id, text]) => [inert(id), ...linesOf(text).map((line) => `  ${line}`)]),
    nextLine(reply),
  ];
  return { reply, stdout };
}

function refusal(reply: Outcome): Answer {
  if (isMisuse(reply)) return errorAnswer(reply);
  return { reply, stderr: () => [...failureLines(reply), "nothing was added", nextLine(reply)] };
}
