import { init } from "../../src/actions/init/init.js";
import type { Answer, Invocation } from "../command.js";
import { errorAnswer, nextLine } from "../render/outcome.js";

export default async function initCommand({ common }: Invocation): Promise<Answer> {
  const reply = await init(common);
  if ("verdict" in reply) return errorAnswer(reply);
  const stdout = (): string[] => [
    ...(reply.agent_rules
      ? ["AGENTS.md does not mention `vise gate`. Add this block to it:", "", reply.agent_rules]
      : []),
    reply.created.length > 0 ? `wrote ${reply.created.join(", ")}` : "nothing to write",
    nextLine(reply),
  ];
  return { reply, stdout };
}
