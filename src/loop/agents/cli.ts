import { clip } from "../../text/phrases.js";
import { shellWord } from "../../text/shell-words.js";
import type { Agent, Say, Turn, TurnRequest } from "../ports.js";
import { redact } from "../secrets.js";
import { succeeded } from "../shell/runner.js";
import { growthOf, NO_USAGE, type Usage } from "../usage.js";
import { type AgentContext, describeEnd, runProgram } from "./context.js";

/** The model's name where the operator named none, and the CLI uses its own. */
export const OWN_MODEL = "default";

/** What a CLI's events have told of one turn so far. */
export interface TurnReport {
  session?: string | undefined;
  /** The running totals of the whole session. */
  totals?: Usage;
  /** It said or did something. */
  acted?: boolean;
  /** It named a failure that waiting will not cure. */
  isHopeless?: boolean;
  turn?: Turn;
}

/** How one agent CLI is started, and what its JSON lines mean. */
export interface CliAdapter {
  name: string;
  args(request: TurnRequest, context: { root: string; session: string | undefined }): string[];
  readEvent(event: unknown, report: TurnReport, say: Say): void;
}

/** An agent CLI. Its session goes on from one attempt to the next. */
export function cliAgent(program: string, adapter: CliAdapter, context: AgentContext): Agent {
  const { name } = adapter;
  return {
    async turn(request) {
      const earlier = request.session()?.agent === name ? request.session() : undefined;
      const words = [program, ...adapter.args(request, { root: context.root, session: earlier?.id })];
      const report: TurnReport = {};
      let totals = earlier?.totals ?? NO_USAGE;
      let kept = earlier?.id;
      const onLine = (line: string): void => {
        adapter.readEvent(parseEvent(line), report, context.say);
        const { session = kept, totals: now = totals } = report;
        if (now !== totals) request.spend(growthOf(now, totals));
        if (session && (session !== kept || now !== totals))
          request.keepSession({ agent: name, id: session, totals: now });
        [kept, totals] = [session, now];
      };
      const run = `exec ${words.map(shellWord).join(" ")}`;
      const finished = await runProgram(context, { run, prompt: request.prompt, onLine });

      const { turn, acted } = report;
      if (turn?.kind === "done" && succeeded(finished))
        return acted ? turn : { kind: "botched", why: "the turn was empty" };
      // The session may be what is broken.
      if (!acted) request.keepSession(undefined);
      if (!turn || turn.kind === "done") return { kind: "unreachable", why: describeEnd(name, finished) };
      return "why" in turn ? { ...turn, why: `${name}: ${clip(redact(turn.why), 300)}` } : turn;
    },
  };
}

function parseEvent(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    // A CLI may print a notice between its events.
    return undefined;
  }
}
