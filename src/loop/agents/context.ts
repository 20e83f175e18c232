import { StringDecoder } from "node:string_decoder";
import { clip, tailOf } from "../../text/phrases.js";
import type { Say } from "../ports.js";
import type { LoopEnvironment } from "../shell/environment.js";
import { Lines } from "../shell/output.js";
import { type Finished, howItEnded, type Runner } from "../shell/runner.js";

/** Only --timeout bounds a turn. */
const A_WEEK = 7 * 86_400;

/** Where an agent works, and with what. */
export interface AgentContext {
  top: string;
  root: string;
  runner: Runner;
  environment: LoopEnvironment;
  /** The variables that the operator forwards to checks. */
  forwarded: readonly string[];
  signal: AbortSignal;
  say: Say;
}

interface Program {
  run: string;
  prompt: string;
  env?: Record<string, string>;
  onLine(line: string): void;
}

/** Runs an agent that is a program. The prompt goes to its stdin, so no shell ever reads it. */
export async function runProgram(
  { root, runner, environment, say }: AgentContext,
  program: Program,
): Promise<Finished> {
  const lines = { stdout: new Lines(program.onLine), stderr: new Lines((line) => say("detail", line)) };
  const decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };
  const finished = await runner.run({
    run: program.run,
    cwd: root,
    env: { ...environment.whole, ...runner.mark, ...program.env },
    timeout: A_WEEK,
    input: program.prompt,
    onOutput: (stream, bytes) => lines[stream].add(decoders[stream].write(bytes)),
  });
  lines.stdout.flush();
  lines.stderr.flush();
  return finished;
}

export function describeEnd(name: string, finished: Finished): string {
  return [`${name} ${howItEnded(finished)}`, ...tailOf(finished.output, 1)].join(": ");
}

export function describeCall(tool: string, input: unknown): string {
  const { command, path, file_path, pattern } = Object(input);
  return `${tool}: ${clip(String(command ?? file_path ?? pattern ?? path ?? ""), 300)}`;
}

/** Whether an HTTP status will be the same after a wait. */
export function isPermanent(status: number | null | undefined): boolean {
  return typeof status === "number" && status >= 400 && status < 500 && ![408, 409, 429].includes(status);
}
