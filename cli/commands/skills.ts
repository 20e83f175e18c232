import { CORE_SKILL } from "../../src/agents/skill.js";
import { misuse } from "../../src/model/failure.js";
import { envelope } from "../../src/reply/envelope.js";
import type { Answer, Invocation } from "../command.js";

export default async function skillsCommand({ operands: [name] }: Invocation): Promise<Answer> {
  if (name !== "core") throw misuse("skills", `there is no guide "${name}"`, "the only one is core");
  const reply = { ...envelope("skills", "proceed", "follow this guide"), name, content: CORE_SKILL };
  return { reply, stdout: () => [CORE_SKILL.trimEnd()] };
}
