import type { Agent } from "../ports.js";
import { succeeded } from "../shell/runner.js";
import { describeEnd, runProgram, type Site } from "./site.js";

const CANNOT_START = [126, 127];

/** Any command as the agent. */
export function commandAgent(run: string, site: Site): Agent {
  return {
    async turn({ attempt, rung, prompt }) {
      const env = { VISE_ATTEMPT: String(attempt), VISE_MODEL: rung.model, VISE_EFFORT: rung.effort };
      const finished = await runProgram(site, { run, prompt, env, onLine: (line) => site.say("detail", line) });
      if (succeeded(finished)) return { kind: "done" };
      const { ending } = finished;
      const isMissing = ending.kind === "exited" && CANNOT_START.includes(ending.code);
      return { kind: isMissing ? "refused" : "botched", why: describeEnd("the agent's command", finished) };
    },
  };
}
