import { verdictLine } from "../../reply/verdict-line.js";
import { inert } from "../../text/inert.js";
import { clip } from "../../text/phrases.js";
import { gate } from "../gate.js";
import { rootOf } from "./territory.js";

const AGENT_CAN_ACT: readonly string[] = ["revert", "fix_probe", "build"];
const MOST_FAILURES = 5;

/** Why the agent must go on working, if the gate names something that it can do. */
export async function reasonToContinue(agentFolder: string): Promise<string | undefined> {
  // The agent may have left the project with `cd`.
  const cwd = rootOf(agentFolder) ?? rootOf(process.env.CLAUDE_PROJECT_DIR || agentFolder);
  if (!cwd) return undefined;
  const outcome = await gate({ cwd });
  const { action, detail } = outcome.next;
  if (!AGENT_CAN_ACT.includes(action)) return undefined;
  const failures = Object.entries(outcome.failures ?? {})
    .slice(0, MOST_FAILURES)
    .map(([id, failure]) =>
      clip(`${inert(`${id}: ${failure.detail}`)}\n${failure.diff ?? failure.output ?? ""}`, 1200),
    );
  return [
    clip(verdictLine(outcome), 1000),
    ...failures,
    clip(`next: ${action} — ${inert(detail)}`, 600),
    "Act on this, then run `vise gate`; `vise verify` shows more. If the task needs this change, say so and stop.",
  ].join("\n\n");
}
