// The calls that a project's own tests make.

import { chmodSync, copyFileSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Expression } from "../../../calls/expression.js";
import { NOT_FOUND } from "../../../process/endings.js";
import { inert } from "../../../text/inert.js";
import { clip, countOf, tailOf } from "../../../text/phrases.js";
import { shellWord } from "../../../text/shell-words.js";
import { builtFile } from "../../../util/build-info.js";
import { writeWithFolders } from "../../../util/files.js";
import { readPackage } from "../../../util/package-json.js";
import type { ExampleSite, Examples } from "../example-source.js";
import { modulesIn, plannedFunctions, withoutTests } from "./modules.js";
import { LARGEST_LOG, type Plan } from "./plan.js";
import { readLog } from "./read-log.js";
import { rewriteModule } from "./rewrite-module.js";
import { runTests, type TestEnding, type TestLimits } from "./run-tests.js";

const MOST_CALLS = 5000;
const OTHER_COMMAND = "give a test command after --, or pass --no-tests";

export interface TestOptions extends TestLimits {
  /** In place of the `test` script. */
  command?: string[] | undefined;
}

export async function examplesFromTests(site: ExampleSite, options: TestOptions): Promise<Examples> {
  const { root, folder, subject } = site;
  const script = options.command?.length ? options.command.map(shellWord).join(" ") : readPackage(root)?.scripts?.test;
  if (typeof script !== "string" || /^\s*$|no test specified/.test(script)) {
    const note = `package.json has no test script, so no calls come from tests; add one, ${OTHER_COMMAND}`;
    return { calls: [], unwritable: 0, notes: [note] };
  }

  const modules = modulesIn(root, subject.functions);
  const log = join(folder, "calls.jsonl");
  const functions = plannedFunctions(root, subject.functions, modules);
  const recorder = writeRecorder(folder, { log, modules: withoutTests(root, script, modules, functions), functions });
  const ending = await whileRewritten(modules, recorder, () => runTests(site, script, options));

  const { calls, unwritable } = readLog(readFileSync(log, "utf8"));
  const name = `${options.command?.length ? "the test command" : "package.json's test script"} (${inert(clip(script, 80))})`;
  const trouble = troubleOf(ending, calls.length, unwritable, options.seconds);
  const notes = trouble ? [`${name} ${trouble}`] : [];
  const kept = thinnedTo(calls, MOST_CALLS);
  if (kept.length < calls.length || statSync(log).size > LARGEST_LOG)
    notes.push(
      `${name} made too many calls, and ${kept.length} were kept; to choose, give a narrower command after --`,
    );
  return { calls: kept, unwritable, notes };
}

/** Runners do not transform what is under `node_modules`. */
function writeRecorder(folder: string, plan: Plan): string {
  const path = join(folder, "node_modules/vise-recorder/index.cjs");
  writeWithFolders(path, `exports.recorder = require("./recorder.cjs").recorderFor(${JSON.stringify(plan)});\n`);
  copyFileSync(builtFile("calls/recorder.cjs"), join(dirname(path), "recorder.cjs"));
  writeFileSync(plan.log, "");
  return path;
}

async function whileRewritten<Result>(
  modules: string[],
  recorder: string,
  run: () => Promise<Result>,
): Promise<Result> {
  const originals = modules.map((path) => ({ path, bytes: readFileSync(path), mode: statSync(path).mode }));
  try {
    for (const { path, bytes, mode } of originals) {
      const rewritten = rewriteModule(path, bytes.toString(), recorder);
      if (rewritten !== undefined) replaceFile(path, rewritten, mode);
    }
    return await run();
  } finally {
    // All of them, since a test script that builds would leave the recorder in its output.
    for (const { path, bytes, mode } of originals) replaceFile(path, bytes, mode);
  }
}

/** The old file may be read-only, or share its bytes with another through a link. */
function replaceFile(path: string, content: string | Buffer, mode: number): void {
  rmSync(path, { force: true });
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  chmodSync(path, mode);
}

function troubleOf({ status, output }: TestEnding, calls: number, unwritable: number, seconds: number): string {
  const kept = `${countOf(calls, "call")} seen until then`;
  const lines = tailOf(output, 200).map((line) => inert(line.trim()));
  if (status === "timed-out") return `did not end in ${seconds} s, with ${kept}; make it end, ${OTHER_COMMAND}`;
  if (status === NOT_FOUND)
    return `needs a program that is missing (${lines.at(-1) ?? "exit 127"}); install the project's packages, ${OTHER_COMMAND}`;
  if (status !== 0) {
    const cause = lines.find((line) => /^not ok|\bFAIL\b|Error\b/.test(line)) ?? lines.at(-1) ?? "no output";
    return `failed with exit ${status} (${cause}), with ${kept}; make it pass with no network, ${OTHER_COMMAND}`;
  }
  return calls + unwritable > 0 ? "" : `called none of the exported functions; ${OTHER_COMMAND}`;
}

/** Unlike `evenSample`, it fills the limit. The calls are sorted, so each function keeps its share. */
function thinnedTo(calls: Expression[], most: number): Expression[] {
  const share = Math.min(1, most / calls.length);
  return calls.filter((_, at) => Math.floor((at + 1) * share) > Math.floor(at * share));
}
