import { clip } from "../../text/phrases.js";
import { shellWord } from "../../text/shell-words.js";
import type { Agent, Say, Turn, TurnRequest } from "../ports.js";
import { redact } from "../secrets.js";
import { succeeded } from "../shell/runner.js";
import { growthOf, NO_USAGE, type Usage } from "../usage.js";
import { type AgentContext, describeEnd, runProgram } from "./context.js";
import { remedyFor } from "./final-errors.js";

/** The model's name where the operator named none, and the CLI uses its own. */
export const OWN_MODEL = "default";

/** What a CLI's events have told of one turn so far. */
export interface TurnReport {
  session?: string | undefined;
  /** The running totals of the whole session. */
  totals?: Usage;
  /** The totals leave out the session's earlier calls. */
  startsAtZero?: boolean;
  /** The model answered, if only with a thought, so something was spent. */
  answered?: boolean;
  /** It said or did something. */
  acted?: boolean;
  /** What to do about a failure that it named, if waiting will not cure it. */
  remedy?: string | undefined;
  turn?: Turn;
}

/** How one agent CLI is started, and what its JSON lines mean. */
export interface CliAdapter {
  name: string;
  env?: Record<string, string>;
  args(request: TurnRequest, context: { top: string; root: string; session: string | undefined }): string[];
  readEvent(event: unknown, report: TurnReport, say: Say): void;
}

/** An agent CLI. Its session goes on from one attempt to the next. */
export function cliAgent(program: string, adapter: CliAdapter, context: AgentContext): Agent {
  const { name } = adapter;
  return {
    async turn(request) {
      const earlier = request.session()?.agent === name ? request.session() : undefined;
      const { top, root } = context;
      const words = [program, ...adapter.args(request, { top, root, session: earlier?.id })];
      const report: TurnReport = {};
      const settleCost = request.awaitCost();
      let counted: Usage | undefined;
      let kept = earlier?.id;
      const onLine = (line: string): void => {
        adapter.readEvent(parseEvent(line), report, context.say);
        const { session = kept, totals, startsAtZero } = report;
        const before = counted ?? (startsAtZero ? undefined : earlier?.totals) ?? NO_USAGE;
        if (totals && totals !== counted) {
          request.spend(growthOf(totals, before));
          settleCost();
        }
        if (session && (session !== kept || totals !== counted))
          request.keepSession({ agent: name, id: session, totals: startsAtZero ? NO_USAGE : (totals ?? before) });
        [kept, counted] = [session, totals];
      };
      const run = `exec ${words.map(shellWord).join(" ")}`;
      const finished = await runProgram(context, { run, prompt: request.prompt, env: { ...adapter.env }, onLine });
      const neverBegan = !report.answered && finished.ending.kind === "exited";
      if (neverBegan) settleCost();

      const { turn, acted } = report;
      if (turn?.kind === "done" && succeeded(finished))
        return acted ? turn : { kind: "botched", why: "the turn was empty" };
      // The session may be what is broken.
      if (!acted) request.keepSession(undefined);
      if (!turn || turn.kind === "done") {
        const why = describeEnd(name, finished);
        // Once the model has answered, the last line may be its words and not the CLI's.
        return failedTurn(why, neverBegan ? remedyFor(why) : undefined);
      }
      return "why" in turn ? { ...turn, why: `${name}: ${clip(redact(turn.why), 300)}` } : turn;
    },
  };
}

/** A failure with a remedy is final. Any other is taken for an outage. */
export function failedTurn(why: string, remedy: string | undefined): Turn {
  return remedy ? { kind: "refused", why, remedy } : { kind: "unreachable", why };
}

/** The flag, the same in both CLIs, that lets an agent write to the packages beside its project. */
export function wholeWorktree({ top, root }: { top: string; root: string }): string[] {
  return top === root ? [] : ["--add-dir", top];
}

function parseEvent(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    // A CLI may print a notice between its events.
    return undefined;
  }
}
