import { verify } from "../../src/actions/gate.js";
import { type Answer, type Invocation, jobsOf } from "../command.js";
import { errorAnswer, failureLines, isMisuse, metricLines, summaryLines } from "../render/outcome.js";

export default async function verifyCommand(call: Invocation): Promise<Answer> {
  const reply = await verify({
    ...call.common,
    probes: call.values("probe"),
    bail: call.has("bail"),
    jobs: jobsOf(call),
  });
  if (isMisuse(reply)) return errorAnswer(reply);
  return { reply, stdout: () => [...failureLines(reply), ...metricLines(reply), ...summaryLines(reply)] };
}
