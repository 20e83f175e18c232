import { gate } from "../../actions/gate.js";
import { rootOf } from "../../manifest/operator-files.js";
import { failureDigest } from "../../reply/digest.js";
import type { Outcome } from "../../reply/outcome.js";
import { verdictLine } from "../../reply/text.js";
import { agentCanAct } from "../../verdict/precedence.js";

/** Why the agent must go on working, if the gate names something that it can do. */
export async function reasonToContinue(agentFolder: string): Promise<string | undefined> {
  // The agent may have left the project with `cd`.
  const cwd = rootOf(agentFolder) ?? rootOf(process.env.CLAUDE_PROJECT_DIR || agentFolder);
  return cwd ? reasonIn(await gate({ cwd })) : undefined;
}

export function reasonIn(outcome: Outcome): string | undefined {
  if (!agentCanAct(outcome.next.action)) return undefined;
  return [
    verdictLine(outcome),
    failureDigest(outcome),
    "Act on this, then run `vise gate`; `vise verify` shows more. If the task needs this change, say so and stop.",
  ].join("\n\n");
}
