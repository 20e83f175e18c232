import { answerHook, requireKnownTool } from "../../src/agents/hook/hook.js";
import { envelope } from "../../src/reply/envelope.js";
import type { Answer, Invocation } from "../command.js";

export default async function hookCommand({ operands }: Invocation): Promise<Answer> {
  requireKnownTool("hook", operands[0]);
  const { exit, decision, complaint } = await answerHook(process.stdin);
  if (complaint) {
    return { reply: envelope("hook", "fix_invocation", complaint, exit), stderr: () => [`vise hook: ${complaint}`] };
  }
  const reply = { ...envelope("hook", "proceed", "the event was answered"), ...decision };
  return { reply, stdout: () => (decision ? [JSON.stringify(decision)] : []) };
}
