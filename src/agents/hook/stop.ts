import { gate } from "../../actions/gate.js";
import { rootOf } from "../../manifest/operator-files.js";
import { failureDigest, verdictLine } from "../../reply/text.js";
import { clip } from "../../text/phrases.js";

const AGENT_CAN_ACT: readonly string[] = ["revert", "fix_probe", "build"];

/** Why the agent must go on working, if the gate names something that it can do. */
export async function reasonToContinue(agentFolder: string): Promise<string | undefined> {
  // The agent may have left the project with `cd`.
  const cwd = rootOf(agentFolder) ?? rootOf(process.env.CLAUDE_PROJECT_DIR || agentFolder);
  if (!cwd) return undefined;
  const outcome = await gate({ cwd });
  if (!AGENT_CAN_ACT.includes(outcome.next.action)) return undefined;
  return [
    clip(verdictLine(outcome), 1000),
    failureDigest(outcome),
    "Act on this, then run `vise gate`; `vise verify` shows more. If the task needs this change, say so and stop.",
  ].join("\n\n");
}
