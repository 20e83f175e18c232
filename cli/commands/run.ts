import { runProbe } from "../../src/actions/run.js";
import type { Stream } from "../../src/process/launcher.js";
import type { Answer, Invocation } from "../command.js";
import { STDERR, STDOUT, write } from "../output.js";
import { errorAnswer } from "../render/outcome.js";
import { clearProgress } from "../render/progress.js";

export default async function runCommand({ common, json, operands: [id = ""] }: Invocation): Promise<Answer> {
  const reply = await runProbe({ ...common, id, onOutput: json ? undefined : passOn });
  return "verdict" in reply ? errorAnswer(reply) : { reply };
}

function passOn(stream: Stream, bytes: Buffer): void {
  clearProgress();
  write(stream === "stdout" ? STDOUT : STDERR, bytes);
}
