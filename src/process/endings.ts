import { constants } from "node:os";
import { type Failure, repairable } from "../model/failure.js";
import { tailOf } from "../text/phrases.js";
import { signalBehind } from "./crashes.js";
import type { Ending } from "./shell.js";

export const NOT_FOUND = 127;

/** Why an ending cannot be frozen or compared, if it cannot. `output` is the end of what the command printed. */
export function endingFailure(ending: Ending, output: string, expectedExit?: number): Failure | undefined {
  switch (ending.kind) {
    case "exited": {
      const signal = signalBehind(ending.code, output, expectedExit);
      if (signal) {
        const remedy = `fix the crash; if the program means that code, ask the operator to end the command with \`; echo "exit $?"\` and record it`;
        return quoting(output, `exit ${ending.code}, which means killed by ${signalName(signal)}`, remedy);
      }
      if (ending.code !== NOT_FOUND) return undefined;
      return {
        ...quoting(output, "exit 127, command not found", "install or build the missing program"),
        unbuilt: true,
      };
    }
    case "timed-out":
      return {
        ...quoting(output, `timed out after ${ending.seconds} s`, "fix what hangs, or ask the operator for more time"),
        unbuilt: true,
      };
    case "killed":
      return quoting(output, `killed by ${signalName(ending.signal)}`, "fix the crash");
    case "held-pipe":
      return repairable(
        "a detached process still held its output pipe 1 s after the shell exited",
        "wait for that process, stop it, or redirect its output",
      );
    case "lost":
      return repairable(`could not be run: ${ending.reason}`, "remove that cause, then run it again");
  }
}

/** For commands that must exit 0: setup, metrics and fingerprints. */
export function unlessSuccessful(ending: Ending, output: string, remedy: string): Failure | undefined {
  const failure = endingFailure(ending, output);
  if (failure || ending.kind !== "exited" || ending.code === 0) return failure;
  return quoting(output, `failed with exit ${ending.code}`, remedy);
}

function signalName(signal: number): string {
  const name = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0];
  return `signal ${name ?? signal}`;
}

export function quoting(text: string, cause: string, remedy: string): Failure {
  const output = tailOf(text, 20);
  if (output.length === 0) return repairable(cause, remedy);
  return { ...repairable(`${cause} (${tellingLine(output)})`, remedy), output };
}

/** Most programs end with their reason. Some end with its stack, and Node adds its version to that. */
function tellingLine(output: readonly string[]): string | undefined {
  const isAfterReason = (line = ""): boolean => /^Node\.js v\d|^\s+at \S/.test(line);
  if (!isAfterReason(output.at(-1))) return output.at(-1)?.trim();
  const error = output.findLast((line) => /^\w*(Error|Exception)\b/.test(line));
  return (error ?? output.findLast((line) => /\w/.test(line) && !isAfterReason(line)) ?? output.at(-1))?.trim();
}
