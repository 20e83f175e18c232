import { CORE_SKILL } from "../../src/actions/skill.js";
import { envelope } from "../../src/reply/envelope.js";
import { misuse } from "../../src/verdict/failure.js";
import type { Answer, Invocation } from "../command.js";

export default async function skillsCommand({ operands: [name] }: Invocation): Promise<Answer> {
  if (name !== "core") throw misuse("skills", `there is no guide "${name}"`, "the only one is core");
  const reply = { ...envelope("skills", "proceed", "follow this guide"), name, content: CORE_SKILL };
  return { reply, stdout: () => [CORE_SKILL.trimEnd()] };
}
