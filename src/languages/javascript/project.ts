// What vise knows of a JavaScript project before anything runs: its files, its tests, and the change.

import { join, relative } from "node:path";
import { type Both, onBoth, type Side } from "../../compare/side.js";
import { bothSettled } from "../../compare/sides/both-settled.js";
import type { FileChange } from "../../git/changes.js";
import { git, records } from "../../git/git.js";
import { programsOf } from "../../manifest/programs.js";
import { JavaScriptChange } from "./change/index.js";
import { ModuleGraph } from "./source/module-graph.js";
import { type TestScript, testScriptOf } from "./tests/command.js";
import { Moves } from "./tests/moves.js";
import { TestFiles } from "./tests/test-files.js";
import { TestText } from "./tests/test-text.js";

export interface JavaScriptProject {
  /** Undefined where there are no tests to run. */
  scripts: Both<TestScript> | undefined;
  texts: Both<TestText>;
  change: JavaScriptChange;
}

export interface ProjectOptions {
  changes: readonly FileChange[];
  /** In place of the `test` script. */
  command: readonly string[];
  /** Whether the sides had a build. */
  isBuilt: boolean;
}

/** The sides must be as their builds left them. */
export async function readProject(
  sides: Both<Side>,
  { changes, command, isBuilt }: ProjectOptions,
  known?: Both<ModuleGraph>,
): Promise<JavaScriptProject> {
  const graphs = known ?? (await readGraphs(sides));
  const [old, now] = [testScriptOf(sides.old, command), testScriptOf(sides.new, command)];
  const scripts = now && { old: old ?? now, new: now };
  const changed = new Set(changes.flatMap(({ path, renamedFrom }) => [path, renamedFrom ?? path]));
  const moves = new Moves(changes);
  const texts = onBoth((name) => {
    const { top, root } = sides[name];
    const prefix = relative(top, root).replace(/.$/, "$&/");
    const programs = programsOf(root, scripts?.[name].text ?? "").map((path) => join(prefix, path));
    const files = new TestFiles(graphs[name], { prefix, programs, changed });
    return new TestText(name, files, moves, changed);
  });
  const tests = onBoth((side) => texts[side].files);
  return { scripts, texts, change: new JavaScriptChange(tests, changes, isBuilt) };
}

export function readGraphs(sides: Both<Side>): Promise<Both<ModuleGraph>> {
  return bothSettled(async (name) => new ModuleGraph(sides[name].top, await filesIn(sides[name].top)));
}

async function filesIn(top: string): Promise<string[]> {
  const [listed, deleted] = await Promise.all([
    git(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--exclude=node_modules"),
    git(top, "ls-files", "-z", "--deleted"),
  ]);
  const gone = new Set(records(deleted));
  return records(listed).filter((path) => !gone.has(path) && !/(^|\/)(node_modules|\.yarn)\/|(^|\/)\.pnp\./.test(path));
}
