// Which modules are searched, and what builds them.

import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import {
  builtAmong,
  ownFilesOf,
  publicSpecifiers,
  relativeImportsIn,
} from "../../languages/javascript/calls/entry-points.js";
import { LoadFailure } from "../../languages/javascript/calls/host.js";
import type { CallScope } from "../../languages/javascript/calls/protocol.js";
import { withoutPrivateMembers } from "../../languages/javascript/calls/public-calls.js";
import { type Subject, subjectOf, surveyScope } from "../../languages/javascript/calls/subject.js";
import { packagesRoot } from "../../languages/javascript/packages/install.js";
import { managerOf } from "../../languages/javascript/packages/manager.js";
import { usesPnp } from "../../languages/javascript/packages/plug-and-play.js";
import type { Manifest } from "../../manifest/manifest.js";
import type { CallsSpec, CommandSpec } from "../../manifest/schema.js";
import { forOperator, misuse, Refusal } from "../../model/failure.js";
import type { SearchOptions } from "../../run/search-options.js";
import { listOf } from "../../text/phrases.js";
import { ifPresent, realPathOf } from "../../util/files.js";
import { append } from "../../util/lists.js";
import { readPackage } from "../../util/package-json.js";
import { findProgram } from "../../util/programs.js";
import type { SearchTree } from "../search-tree.js";

const BUILD_SECONDS = 300;
/** In characters. A longer file is code of its own, which may try an ignored file and do without it. */
const LONGEST_WRAPPER = 2000;

/** The absolute paths of the files that --module names. */
export function modulePaths({ modules = [], cwd = "." }: SearchOptions & { cwd?: string | undefined }): string[] {
  return modules.map((path) => realPathOf(resolve(realpathSync.native(cwd), path)));
}

/** How the calls file at `file` imports each of `modules`, which are absolute, or else the package's entry points. */
export function specifiersFor(command: string, root: string, file: string, modules: readonly string[]): string[] {
  for (const path of modules) {
    if (relative(root, path).startsWith("../"))
      throw misuse(command, `${path} is outside the project`, "give --module one of its files");
    if (!existsSync(path) && !readPackage(root)?.scripts?.build)
      throw misuse(command, `there is no file ${relative(root, path)}`, "give --module a source file");
  }
  return modules.length === 0 ? publicSpecifiers(root) : modules.map((path) => relativeSpecifier(root, file, path));
}

export function relativeSpecifier(root: string, file: string, path: string): string {
  return relative(dirname(join(root, file)), path).replace(/^(?!\.\.\/)/, "./");
}

/** What the modules export. One after the first that does not load, such as a package's CLI, is left out with a note. */
export async function surveySubject(
  tree: SearchTree,
  earlier: CallScope,
  specifiers: readonly string[],
  spec?: CallsSpec,
  { needsFirst = true } = {},
): Promise<{ subject: Subject; notes: string[] }> {
  /** The modules that do not load, by the cause. Those of an application mostly share one. */
  const unloaded = new Map<string, string[]>();
  for (let rest = specifiers; ; ) {
    try {
      const subject = await subjectIn(tree, earlier, rest, spec);
      return { subject, notes: [...unloaded].map(([cause, names]) => noteOnUnloaded(names, cause)) };
    } catch (error) {
      if (!(error instanceof LoadFailure) || error.from === undefined || (needsFirst && error.from === specifiers[0]))
        throw error;
      const { from, message } = error;
      rest = rest.filter((each) => each !== from);
      // The calls file that the message names may not exist.
      const cause = message.replace(/^.*? cannot import ".*?": /, "");
      append(unloaded, cause, from.startsWith(".") ? join(dirname(earlier.file), from) : from);
    }
  }
}

function noteOnUnloaded(names: readonly string[], cause: string): string {
  const words = names.length > 1 ? "do not load on their own, so they are" : "does not load on its own, so it is";
  return `${listOf(names)} ${words} left out of the calls: ${cause}`;
}

async function subjectIn(
  tree: SearchTree,
  earlier: CallScope,
  specifiers: readonly string[],
  spec: CallsSpec | undefined,
): Promise<Subject> {
  const scope = surveyScope(earlier.file, specifiers);
  const host = tree.host(scope, spec, { listsValues: true });
  try {
    const subject = subjectOf(earlier, await host.load(), ownFilesOf(tree.root, scope));
    return withoutPrivateMembers(subject, tree.root);
  } finally {
    host.close();
  }
}

export function buildScriptOf(checkout: { root: string; top: string }): CommandSpec | undefined {
  const { scripts } = readPackage(checkout.root) ?? {};
  const name = ["build", "compile", "prepare", "prepack"].find((each) => typeof scripts?.[each] === "string");
  const run = `${runnerOfBuild(packagesRoot(checkout))} run ${name}`;
  return name === undefined ? undefined : { run, timeout: BUILD_SECONDS, env: {} };
}

/** npm runs any manager's scripts, unless the packages are where only that manager finds them. */
function runnerOfBuild(home: string): string {
  const manager = managerOf(home);
  return findProgram(manager) || usesPnp(home) ? manager : "npm";
}

/** A package's entry point may be a few tracked lines that only load its build. */
function wrappedBy(files: ReadonlyMap<string, string>): string[] {
  return [...files].flatMap(([specifier, path]) => {
    const text = specifier.startsWith(".") ? undefined : ifPresent(() => readFileSync(path, "utf8"));
    const isWrapper = text !== undefined && text.length < LONGEST_WRAPPER;
    return isWrapper ? relativeImportsIn(path, text).filter((each) => each.startsWith(`${dirname(path)}/`)) : [];
  });
}

/** `[setup]`, or the package's own script where the scope imports a file that git ignores. */
export async function buildFor(
  checkout: { root: string; top: string },
  { setup }: Pick<Manifest, "setup">,
  scope: CallScope,
): Promise<CommandSpec | undefined> {
  const { root } = checkout;
  if (setup) return setup;
  const [files, script] = [ownFilesOf(root, scope), buildScriptOf(checkout)];
  const [built] = await builtAmong(root, [...files.values(), ...(script ? wrappedBy(files) : [])]);
  if (built === undefined) return undefined;
  if (script) return script;
  const remedy = "add a build script or a [setup], or name the source with --module FILE";
  throw new Refusal(
    "@setup",
    forOperator(`git ignores ${built}, and package.json has no script that builds it`, remedy),
  );
}
