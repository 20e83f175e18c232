// The command that runs a project's tests as its package manager would, with vise loaded into every Node process.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Side, SideCommand } from "../../../compare/side.js";
import { shellWord } from "../../../text/shell-words.js";
import { builtFile } from "../../../util/build-info.js";
import { readPackage } from "../../../util/package-json.js";
import { findProgram } from "../../../util/programs.js";
import { packagesRoot } from "../packages/install.js";
import { managerOf } from "../packages/manager.js";
import type { JavaScriptPlan, SiteTable } from "../protocol.js";
import { STAND_INS } from "../tools.js";

export interface TestScript {
  /** How a message names it. */
  name: string;
  /** A line for `sh`. */
  run: string;
  /** What it runs, with the scripts that it calls. */
  text: string;
}

/** The user of a sandbox may be another than vise's. */
const USERS = [process.getuid?.() ?? 0, 65_534];
/** What Jest and tsx have compiled, by its content. */
const CACHES = USERS.flatMap((user) => [`jest_${user.toString(36)}`, `tsx-${user}`]);

/** Undefined where the project has no tests to run. */
export function testScriptOf(side: Side, words: readonly string[]): TestScript | undefined {
  const scripts = readPackage(side.root)?.scripts ?? {};
  const given = words.map(shellWord).join(" ");
  const text = given || scripts.test;
  if (typeof text !== "string" || /^\s*$|no test specified/.test(text)) return undefined;
  const called = Object.entries(scripts).flatMap(([name, script]) =>
    text.split(/\s+/).includes(name) ? String(script) : [],
  );
  const run = given || `${runnerOfScripts(packagesRoot(side))} run test`;
  return { name: `\`${run.replace("npm run test", "npm test")}\``, run, text: [text, ...called].join(" && ") };
}

/** npm comes with Node and runs any manager's scripts, unless the packages are where only Yarn finds them. */
function runnerOfScripts(home: string): string {
  const manager = managerOf(home);
  const needsOwn = !existsSync(join(home, "node_modules")) || "devEngines" in Object(readPackage(home));
  return needsOwn && findProgram(manager) ? manager : "npm";
}

/** Writes what the run needs beside its logs. */
export function testCommand(
  side: Side,
  { run }: TestScript,
  given: Omit<JavaScriptPlan, "top" | "sites" | "preload" | "programs" | "paths">,
  tables: ReadonlyMap<string, SiteTable>,
): Omit<SideCommand, "seconds"> {
  const folder = dirname(given.logs);
  const [sites, programs, standIns] = ["sites", "programs", "stand-ins"].map((name) => join(folder, name)) as [
    string,
    string,
    string,
  ];
  const [preload, planFile, inside] = [
    join(folder, "preload.cjs"),
    join(folder, "plan.json"),
    builtFile("tests/preload.cjs"),
  ];
  const { top, tmp, home } = side.seen;
  const paths: JavaScriptPlan["paths"] = [
    [folder, "<vise>"],
    [top, "<top>"],
    [home, "<home>"],
    [`${tmp}/`, "/tmp/"],
  ];
  const plan: JavaScriptPlan = {
    ...given,
    top,
    sites,
    preload,
    programs,
    paths: paths.sort(([a], [b]) => b.length - a.length),
  };
  for (const each of [sites, programs, standIns]) mkdirSync(each);
  for (const [key, table] of tables) writeFileSync(join(sites, key), JSON.stringify(table));
  writeFileSync(planFile, JSON.stringify(plan));
  writeFileSync(preload, `require(${JSON.stringify(inside)}).start(${JSON.stringify(planFile)});\n`);
  for (const [name, script] of STAND_INS) writeProgram(join(standIns, name), script);
  writeProgram(join(programs, "node"), nodeWith(preload, programs));
  return {
    run: `PATH=${shellWord(programs)}:$PATH; export PATH; ${run}`,
    env: { NODE_OPTIONS: `--require ${JSON.stringify(preload)}` },
    programs: [standIns],
    readable: [folder, dirname(inside)],
    caches: CACHES,
  };
}

/** A script may set NODE_OPTIONS to something of its own, so the `node` that it finds adds vise again. */
function nodeWith(preload: string, programs: string): string {
  const option = shellWord(`--require ${JSON.stringify(preload)}`);
  return [
    `case $NODE_OPTIONS in *${option}*) ;; *) NODE_OPTIONS=${option}" $NODE_OPTIONS"; export NODE_OPTIONS ;; esac`,
    "rest= IFS=:",
    "set -f",
    `for folder in $PATH; do [ "$folder" = ${shellWord(programs)} ] || rest=$rest:$folder; done`,
    `PATH=\${rest#:} exec node "$@"`,
  ].join("\n");
}

function writeProgram(path: string, script: string): void {
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}
