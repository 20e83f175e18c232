import { isatty } from "node:tty";
import { type FrozenOutput, NOT_KEPT, RAISE_KEEP, type ShowReply, show } from "../../src/actions/show.js";
import { inert } from "../../src/text/inert.js";
import { countOf } from "../../src/text/phrases.js";
import type { Answer, Invocation } from "../command.js";
import { STDOUT, write } from "../output.js";
import { errorAnswer } from "../render/outcome.js";
import { cyan, dim } from "../render/paint.js";

export default async function showCommand(call: Invocation): Promise<Answer> {
  const only = call.value("only");
  const reply = await show({ cwd: call.common.cwd, id: call.operands[0] ?? "", only });
  if ("verdict" in reply) return errorAnswer(reply);
  if (call.json) return { reply };
  const single = only === undefined ? singleStream(reply) : reply.outputs[0];
  if (!single) return { reply, stdout: () => labelledLines(reply) };
  if (isatty(STDOUT)) return { reply, stdout: () => linesOf(single, "") };
  write(STDOUT, single.text ?? Buffer.from(single.base64 ?? "", "base64"));
  return { reply };
}

/** The stdout or the value, if it is all that there is to tell. */
function singleStream({ probe_exit: exit, outputs }: ShowReply): FrozenOutput | undefined {
  const [first, ...others] = outputs.filter(({ channel, text }) => channel !== "stderr" || text !== "");
  return exit || others.length > 0 || first?.channel === "files" || first?.large ? undefined : first;
}

function labelledLines({ probe_exit: exit, outputs }: ShowReply): string[] {
  return [
    ...(exit === undefined ? [] : [cyan(`@@ exit code ${exit} @@`)]),
    ...outputs.flatMap((output) => [headingOf(output), ...linesOf(output, `${dim("|")} `)]),
  ];
}

function headingOf({ channel, name, form, text }: FrozenOutput): string {
  const label = channel === "files" ? `${form ?? "file"} ${name}` : name;
  return cyan(`@@ ${inert(label)}${text === "" && form !== "folder" ? ", empty" : ""} @@`);
}

function linesOf({ text, base64 = "", large, hash }: FrozenOutput, margin: string): string[] {
  if (large) return [`${hash}: ${NOT_KEPT}; ${RAISE_KEEP}`];
  if (text === undefined) {
    const size = countOf(Buffer.byteLength(base64, "base64"), "byte");
    return [`${size}, not UTF-8 text; to get them, add \`--only NAME > FILE\``];
  }
  return (text ? text.replace(/\n$/, "").split("\n") : []).map((line) => margin + inert(line));
}
