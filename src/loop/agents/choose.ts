import { forOperator, misuse, Refusal } from "../../model/failure.js";
import { shellWord } from "../../text/shell-words.js";
import { findProgram } from "../../util/programs.js";
import type { LoopOptions } from "../options.js";
import type { Agent } from "../ports.js";
import type { ModelChoice } from "../state/schema.js";
import { DEFAULT_MODEL, effortFor, modelNamed, strongerThan } from "./builtin/models.js";
import { CLAUDE } from "./claude.js";
import { type CliAdapter, cliAgent, OWN_MODEL } from "./cli.js";
import { codex } from "./codex.js";
import { commandAgent } from "./command.js";
import type { AgentContext } from "./context.js";
import { escalation, parseEffort, parseLadder } from "./escalation.js";

export interface AgentSetup {
  models: ModelChoice[];
  createAgent(context: AgentContext): Agent;
}

/** Finds out all that can be known before anything is spent: the models, their keys and prices, the program. */
export async function chooseAgent(options: LoopOptions): Promise<AgentSetup> {
  const { agent = "builtin", agentCommand, price } = options;
  if (!options.sendsEffort && (agent !== "builtin" || agentCommand !== undefined)) {
    throw misuse("loop", "--no-effort is only for the built-in agent", "leave it out");
  }
  if (agentCommand !== undefined) {
    if (options.agent) throw misuse("loop", "--agent and --agent-cmd exclude each other", "give one of them");
    refuseCapUnless(false, options, "an --agent-cmd reports no cost", "use --timeout or --max-attempts");
    return { models: modelsOf(options, OWN_MODEL), createAgent: (context) => commandAgent(agentCommand, context) };
  }
  if (agent === "builtin") return chooseBuiltin(options);
  if (agent === "claude") return chooseCli(CLAUDE, "anthropic", options);
  if (agent !== "codex") throw misuse("loop", `unknown agent "${agent}"`, "name builtin, claude or codex");
  refuseCapUnless(price !== undefined, options, "codex reports no cost", "add --price IN,OUT");
  return chooseCli(codex(price), "openai", options);
}

function chooseCli(adapter: CliAdapter, maker: string, options: LoopOptions): AgentSetup {
  const models = modelsOf(options, OWN_MODEL).map(({ model, effort }) => ({
    model,
    effort: effortFor({ maker, makersId: model }, effort) ?? effort,
  }));
  const program = findProgram(adapter.name);
  if (program) return { models, createAgent: (context) => cliAgent(program, adapter, context) };
  throw new Refusal("@agent", forOperator(`${adapter.name} is not on PATH`, "install it, or choose another --agent"));
}

async function chooseBuiltin(options: LoopOptions): Promise<AgentSetup> {
  const models = modelsOf(options, DEFAULT_MODEL, strongerThan).map(({ model, effort }) => ({
    model,
    effort: effortFor(modelNamed(model), effort) ?? effort,
  }));
  const [{ Connection }, { BuiltinAgent }, { isListed }] = await Promise.all([
    import("./builtin/connection.js"),
    import("./builtin/agent.js"),
    import("./builtin/prices.js"),
  ]);
  // When attempts go from a local model to a hosted one, the hosted one's key must not go to the local server.
  const isLocal = (name: string): boolean => modelNamed(name).provider === "openai-compatible";
  const hasLocal = models.some(({ model }) => isLocal(model));
  // --price is for the models that the list lacks, or else for the first. It must not make a stronger one look cheap.
  const unlisted = models.filter(({ model }) => !isListed(modelNamed(model)));
  const repriced = unlisted.length > 0 ? unlisted : models.slice(0, 1);
  const connect = (name: string): InstanceType<typeof Connection> => {
    const takesServerFlags = isLocal(name) || !hasLocal;
    return new Connection(modelNamed(name), {
      baseUrl: takesServerFlags ? options.baseUrl : undefined,
      price: repriced.some(({ model }) => model === name) ? options.price : undefined,
      sendsEffort: options.sendsEffort || !takesServerFlags,
      showsReasoning: options.showsReasoning,
    });
  };
  for (const { model } of models.slice(0, options.maxAttempts)) {
    refuseCapUnless(connect(model).isPriced, options, `the price of ${model} is not known`, "add --price IN,OUT");
  }

  const createAgent = ({ top, root, runner, environment, forwarded, signal, say }: AgentContext): Agent => {
    const env = { ...environment.only(forwarded), ...runner.mark };
    const shellName = findProgram("bash") ?? "sh";
    const shell = (command: string, timeout: number): ReturnType<typeof runner.run> =>
      runner.run({ run: `exec ${[shellName, "-c", command].map(shellWord).join(" ")}`, cwd: root, env, timeout });
    return new BuiltinAgent(connect, { top, root, shell }, signal, say);
  };
  return { models, createAgent };
}

function modelsOf(
  options: LoopOptions,
  usual: string,
  stronger?: (model: string) => string | undefined,
): ModelChoice[] {
  const first = { model: options.model ?? usual, effort: parseEffort(options.effort ?? "high") };
  return options.ladder === undefined ? escalation(first, stronger?.(first.model)) : parseLadder(options.ladder, first);
}

function refuseCapUnless(isPriced: boolean, { maxCost }: LoopOptions, cause: string, remedy: string): void {
  if (maxCost !== undefined && !isPriced) throw misuse("loop", `--max-cost cannot be kept: ${cause}`, remedy);
}
