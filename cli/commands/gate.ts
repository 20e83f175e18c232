import { gate } from "../../src/actions/gate.js";
import { type Answer, gateOptionsOf, type Invocation } from "../command.js";
import { errorAnswer, isMisuse, newProbeLines, quotedLines, summaryLines } from "../render/outcome.js";

export default async function gateCommand(call: Invocation): Promise<Answer> {
  const reply = await gate(gateOptionsOf(call));
  if (isMisuse(reply)) return errorAnswer(reply);
  if (call.has("quiet")) return { reply, stdout: () => summaryLines(reply).slice(0, 1) };
  return {
    reply,
    stderr: () => [...quotedLines(reply.failures?.["@setup"]?.output), ...newProbeLines(reply)],
    stdout: () => summaryLines(reply),
  };
}
