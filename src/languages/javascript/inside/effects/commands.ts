// The programs that the code starts. Each that is Node loads vise too, and reports as a part of the same scenario.

import childProcess from "node:child_process";
import { basename, delimiter } from "node:path";
import { PARENT_VARIABLE } from "../../protocol.js";
import type { Parent } from "../lifecycle.js";
import { patch } from "../patch.js";
import { elapsed } from "../pins/clock.js";
import { plan } from "../plan.js";
import { context, current, perRecording, state } from "../recording.js";
import { readValue } from "../values/read-value.js";
import { noteCommand } from "./files.js";

type Environment = Record<string, string | undefined>;

/** Loaders start a compiler when their cache lacks a file, and runners start workers. */
const OF_TEST_TOOLS = /\/node_modules\/(@esbuild|esbuild|jest-worker|tinypool|vitest)\//;

const childrenOf = perRecording(() => ({ count: 0 }));

export function watchCommands(): void {
  patch(childProcess.ChildProcess.prototype, "spawn", (real, [given]) => {
    const options = given as { file: string; args: string[]; cwd?: string; envPairs?: string[] };
    const pairs = (options.envPairs ?? []).map((pair) => pair.split(/=(.*)/s, 2));
    const env = prepare([options.file, ...options.args.slice(1)], options.cwd, Object.fromEntries(pairs));
    return real([{ ...options, envPairs: Object.entries(env).map((pair) => pair.join("=")) }]);
  });
  for (const name of ["spawnSync", "execFileSync", "execSync"]) {
    patch(childProcess, name, (real, [file, ...rest]) => {
      const args = rest.find(Array.isArray);
      const options = Object(rest.find((arg) => Object(arg) === arg && !Array.isArray(arg)));
      const words = name === "execSync" ? ["/bin/sh", "-c", file] : [file, ...(args ?? [])];
      const env = prepare(words.map(String), options.cwd, options.env ?? process.env);
      return real([file, ...(args ? [args] : []), { ...options, env }]);
    });
  }
}

/** Observes the command, and gives its environment. A script may have set NODE_OPTIONS to something of its own. */
function prepare(words: string[], cwd: unknown, given: Environment): Environment {
  const preload = `--require ${JSON.stringify(plan.preload)}`;
  const env = { ...given };
  if (!env.NODE_OPTIONS?.includes(preload)) env.NODE_OPTIONS = `${preload} ${env.NODE_OPTIONS ?? ""}`.trimEnd();
  if (env.PATH && !env.PATH.startsWith(plan.programs)) env.PATH = plan.programs + delimiter + env.PATH;

  const recording = context.getStore() || state.isLoading ? current() : undefined;
  if (!recording || words.some((word) => OF_TEST_TOOLS.test(word))) return env;
  const [program = "", ...args] = words;
  const read = () => readValue({ command: [program, ...args], ...(cwd !== undefined && { cwd: String(cwd) }) });
  recording.observe("command", basename(program), read, { order: "the writes" });
  noteCommand(recording, [String(cwd ?? process.cwd()), ...args]);

  const inherited: Parent | undefined = JSON.parse(process.env[PARENT_VARIABLE] ?? "null") ?? undefined;
  const { line, code } = recording.step;
  const parent: Parent = {
    scenario: inherited?.scenario ?? recording.scenario,
    step: { line, code },
    child: (inherited?.child ?? "") + String(childrenOf(recording).count++).padStart(4, "0"),
    elapsed: elapsed(),
  };
  return { ...env, [PARENT_VARIABLE]: JSON.stringify(parent) };
}
