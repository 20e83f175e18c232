import { callerEnvironment } from "../git/git.js";
import { forOperator, Refusal } from "../model/failure.js";
import { shellWord } from "../text/shell-words.js";
import { isHomeReadOnly, LEAVE_SANDBOX } from "../util/agent-sandbox.js";
import { findProgram } from "../util/programs.js";
import { Tail } from "./capture.js";
import type { CommandRunner } from "./command-runner.js";
import { NOT_FOUND, unlessSuccessful } from "./endings.js";

const INSTALL_SECONDS = 600;
const SANDBOXED = `the home folder is read-only, as in an agent's sandbox, and an install needs its cache and the network: ${LEAVE_SANDBOX}`;

export interface InstallStep {
  run: string;
  cwd: string;
  env?: Readonly<Record<string, string>>;
}

/** Runs it with the caller's own variables, which hold the settings for a registry. A refusal calls the checkout `name`. */
export async function runInstallStep(
  runner: CommandRunner,
  { run, cwd, env }: InstallStep,
  { name, remedy }: { name: string; remedy: string },
): Promise<void> {
  const inherited = Object.entries(callerEnvironment()).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, value]],
  );
  const tail = new Tail();
  const command = {
    run: `cd ${shellWord(cwd)} && ${run}`,
    timeout: INSTALL_SECONDS,
    env: { ...Object.fromEntries(inherited), ...env },
  };
  const ending = await runner.run(command, (_stream, bytes) => tail.add(bytes));
  const failure = unlessSuccessful(ending, tail.text, "");
  if (!failure) return;
  const [program = ""] = run.split(" ");
  if (ending.kind === "exited" && ending.code === NOT_FOUND && !findProgram(program)) {
    const cause = `${name} has to be installed with ${program}, which is not on PATH`;
    throw new Refusal("@install", forOperator(cause, `install ${program}`));
  }
  const cause = `${name} does not install with \`${run}\`: ${failure.cause}`;
  throw new Refusal("@install", { ...failure, ...forOperator(cause, isHomeReadOnly() ? SANDBOXED : remedy) });
}
