// What is done to a tool that the test script starts, before its first line runs.

import { readFileSync, realpathSync } from "node:fs";
import { isMainThread } from "node:worker_threads";
import { PARENT_VARIABLE } from "../protocol.js";
import { argumentsFor, isCheck, isRunner, programAt } from "../tools.js";
import { log } from "./log-file.js";
import { attempt } from "./patch.js";

const INSIDE_RUNNER = "VISE_RUNNER";

/** Of the package that holds this script. It is 0 where that cannot be read. */
function majorOf(script: string): number {
  const manifest = script.replace(/(.*\/node_modules\/(?:@[^/]+\/)?[^/]+\/).*/, "$1package.json");
  return attempt(() => Number.parseInt(JSON.parse(readFileSync(manifest, "utf8")).version, 10)) ?? 0;
}

export function adjustTool(): void {
  if (!isMainThread || process.env[PARENT_VARIABLE] || process.env[INSIDE_RUNNER]) return;
  const [, script = "", ...args] = process.argv;
  const path = attempt(() => realpathSync(script)) ?? script;
  const name = programAt(path);
  if (isCheck(name, args)) process.exit(0);
  if (!isRunner(name, process.execArgv)) return;

  process.env[INSIDE_RUNNER] = name || "node";
  process.argv.splice(2, args.length, ...argumentsFor(name, args, majorOf(path)));
  // What the script runs next may be more tests, so a failing one must not end it. Each test's outcome is in its trace.
  const owner = process as unknown as { reallyExit(code: number): never };
  const { reallyExit } = owner;
  let hasEnded = false;
  const end = (code: number): void => {
    if (!hasEnded) log({ runnerExit: code });
    hasEnded = true;
  };
  owner.reallyExit = (code) => {
    end(code);
    return reallyExit(0);
  };
  const { emit } = process;
  process.emit = function (this: NodeJS.Process, event: string, ...rest: unknown[]) {
    const result: unknown = Reflect.apply(emit, this, [event, ...rest]);
    if (event === "exit") {
      end(Number(process.exitCode ?? 0));
      process.exitCode = 0;
    }
    return result;
  } as typeof emit;
}
