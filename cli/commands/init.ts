import { existsSync } from "node:fs";
import { join } from "node:path";
import { init } from "../../src/actions/init/init.js";
import type { Suggestions } from "../../src/actions/init/manifest-template.js";
import { MANIFEST } from "../../src/model/paths.js";
import type { Answer, Invocation } from "../command.js";
import { errorAnswer, nextLine } from "../render/outcome.js";

export default async function initCommand({ common, value }: Invocation): Promise<Answer> {
  const reply = await init({ ...common, hooks: value("hooks") });
  if ("verdict" in reply) return errorAnswer(reply);
  const isElsewhere = reply.folder !== undefined || !existsSync(join(common.cwd ?? ".", MANIFEST));
  const where = isElsewhere ? ` in ${reply.folder ?? "the repository's top folder"}` : "";
  const stdout = (): string[] => [
    ...(reply.agent_rules ? ["AGENTS.md lacks these rules. Add this block to it:", "", reply.agent_rules] : []),
    (reply.created.length > 0 ? `wrote ${reply.created.join(", ")}` : "nothing to write") + where,
    ...(reply.suggested ? suggestionLines(reply.suggested) : []),
    nextLine(reply),
  ];
  return { reply, stdout };
}

function suggestionLines({ setup, fingerprint }: Suggestions): string[] {
  return [
    "package.json suggests these; uncomment them in vise.toml:",
    `  [env] fingerprint = ${JSON.stringify(fingerprint)}`,
    ...(setup ? [`  [setup] run = "${setup}"`] : []),
  ];
}
