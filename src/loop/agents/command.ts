import type { Agent } from "../ports.js";
import { succeeded } from "../shell/runner.js";
import { type AgentContext, describeEnd, runProgram } from "./context.js";

const CANNOT_START = [126, 127];

/** Any command as the agent. */
export function commandAgent(run: string, context: AgentContext): Agent {
  return {
    async turn({ attempt, choice, prompt, awaitCost }) {
      const env = { VISE_ATTEMPT: String(attempt), VISE_MODEL: choice.model, VISE_EFFORT: choice.effort };
      const settleCost = awaitCost();
      const finished = await runProgram(context, { run, prompt, env, onLine: (line) => context.say("detail", line) });
      if (succeeded(finished)) return { kind: "done" };
      const { ending } = finished;
      const isMissing = ending.kind === "exited" && CANNOT_START.includes(ending.code);
      // A command never reports its cost, which is known only if it did not start.
      if (isMissing) settleCost();
      return { kind: isMissing ? "refused" : "botched", why: describeEnd("the agent's command", finished) };
    },
  };
}
