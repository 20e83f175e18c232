import { constants } from "node:os";
import { errorOutcome, interruption } from "../src/reply/errors.js";
import { messageOf } from "../src/util/files.js";
import { parseArguments, skim } from "./arguments.js";
import { COMMANDS } from "./catalog.js";
import type { Answer } from "./command.js";
import { help } from "./help.js";
import { print, remark, STDERR, STDOUT } from "./output.js";
import { errorAnswer } from "./render/outcome.js";
import { clearProgress, showProgress } from "./render/progress.js";

/** Runs one command and ends the process. `saveCache` is called once a gate has run the code that is worth caching. */
export function main(argv: readonly string[], saveCache: () => void): void {
  const { name, json } = skim(argv);

  /** The way out. Whatever still runs is ended by the engine's exit hooks. */
  const finish = (result: Answer): never => {
    printAnswer(result, json);
    if ((name === "gate" || name === "verify") && "lock" in result.reply && result.reply.exit <= 1) saveCache();
    process.exit(result.reply.exit);
  };
  const fail = (error: unknown): never => finish(errorAnswer(errorOutcome(name, error)));

  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    const exit = 128 + constants.signals[signal];
    process.on(signal, () => finish(errorAnswer({ ...errorOutcome(name, interruption(signal)), exit })));
  }
  // Left to itself, Node would end these with exit 1 and exit 0, which are verdicts.
  process.on("uncaughtException", fail);
  process.on("beforeExit", () => fail(new Error("it stopped without an answer")));

  answer(name, argv).then(finish, fail);
}

async function answer(name: string, argv: readonly string[]): Promise<Answer> {
  const parsed = parseArguments(argv);
  const command = COMMANDS.get(name);
  if (!command) return help(parsed.operands[0], parsed.operands[1]);
  if (parsed.has("help")) return help(name, parsed.verb);
  if (parsed.has("isolate")) process.exit(await (await import("./isolate.js")).runIsolated(argv));
  const { default: run } = await command.load();
  return run({ ...parsed, common: { cwd: parsed.value("dir"), onEvent: showProgress } });
}

function printAnswer({ reply, stdout, stderr }: Answer, json: boolean): void {
  clearProgress();
  try {
    if (!json) print(STDERR, stderr?.() ?? []);
    print(STDOUT, json ? [JSON.stringify(reply)] : (stdout?.() ?? []));
  } catch (error) {
    remark(`vise: the reply could not be written (${messageOf(error)}); run it again with its output open\n`);
    process.exit(2);
  }
}
