import { forOperator, misuse, Refusal } from "../../model/failure.js";
import { shellWord } from "../../text/shell-words.js";
import { findProgram } from "../../util/programs.js";
import type { Rung } from "../ledger/state.js";
import type { LoopOptions } from "../options.js";
import type { Agent } from "../ports.js";
import { DEFAULT_MODEL, effortFor, modelNamed, strongerThan } from "./builtin/models.js";
import { CLAUDE } from "./claude.js";
import { cliAgent, type Dialect, OWN_MODEL } from "./cli.js";
import { codex } from "./codex.js";
import { commandAgent } from "./command.js";
import { escalation, parseEffort, parseLadder } from "./ladder.js";
import type { Site } from "./site.js";

export interface Choice {
  ladder: Rung[];
  hire(site: Site): Agent;
}

/** Finds out all that can be known before anything is spent: the models, their keys and prices, the program. */
export async function chooseAgent(options: LoopOptions): Promise<Choice> {
  const { agent = "builtin", agentCommand, price } = options;
  if (agentCommand !== undefined) {
    if (options.agent) throw misuse("loop", "--agent and --agent-cmd exclude each other", "give one of them");
    refuseCapUnless(false, options, "an --agent-cmd reports no cost", "use --timeout or --max-attempts");
    return { ladder: ladderOf(options, OWN_MODEL), hire: (site) => commandAgent(agentCommand, site) };
  }
  if (agent === "builtin") return chooseBuiltin(options);
  if (agent === "claude") return chooseCli(CLAUDE, options);
  if (agent !== "codex") throw misuse("loop", `unknown agent "${agent}"`, "name builtin, claude or codex");
  refuseCapUnless(price !== undefined, options, "codex reports no cost", "add --price IN,OUT");
  return chooseCli(codex(price), options);
}

function chooseCli(dialect: Dialect, options: LoopOptions): Choice {
  const ladder = ladderOf(options, OWN_MODEL);
  const program = findProgram(dialect.name);
  if (program) return { ladder, hire: (site) => cliAgent(program, dialect, site) };
  throw new Refusal("@agent", forOperator(`${dialect.name} is not on PATH`, "install it, or choose another --agent"));
}

async function chooseBuiltin(options: LoopOptions): Promise<Choice> {
  const ladder = ladderOf(options, DEFAULT_MODEL, strongerThan).map(({ model, effort }) => ({
    model,
    effort: effortFor(modelNamed(model), effort) ?? effort,
  }));
  const [{ Connection }, { BuiltinAgent }] = await Promise.all([
    import("./builtin/connection.js"),
    import("./builtin/agent.js"),
  ]);
  // On a ladder from a local model to a hosted one, the hosted one's key must not go to the local server.
  const isLocal = (name: string): boolean => modelNamed(name).provider === "openai-compatible";
  const hasLocal = ladder.some(({ model }) => isLocal(model));
  const connect = (name: string): InstanceType<typeof Connection> =>
    new Connection(modelNamed(name), isLocal(name) || !hasLocal ? options.baseUrl : undefined, options.price);
  for (const { model } of ladder.slice(0, options.maxAttempts)) {
    refuseCapUnless(connect(model).isPriced, options, `the price of ${model} is not known`, "add --price IN,OUT");
  }

  const hire = ({ top, root, runner, surroundings, forwarded, signal, say }: Site): Agent => {
    const env = { ...surroundings.only(forwarded), ...runner.mark };
    const shellName = findProgram("bash") ?? "sh";
    const shell = (command: string, timeout: number): ReturnType<typeof runner.run> =>
      runner.run({ run: `exec ${[shellName, "-c", command].map(shellWord).join(" ")}`, cwd: root, env, timeout });
    return new BuiltinAgent(connect, { top, root, shell }, signal, say);
  };
  return { ladder, hire };
}

function ladderOf(options: LoopOptions, usual: string, stronger?: (model: string) => string | undefined): Rung[] {
  const first = { model: options.model ?? usual, effort: parseEffort(options.effort ?? "high") };
  return options.ladder === undefined ? escalation(first, stronger?.(first.model)) : parseLadder(options.ladder, first);
}

function refuseCapUnless(isPriced: boolean, { maxCost }: LoopOptions, cause: string, remedy: string): void {
  if (maxCost !== undefined && !isPriced) throw misuse("loop", `--max-cost cannot be kept: ${cause}`, remedy);
}
