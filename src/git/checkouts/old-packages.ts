// Giving a checkout of an earlier commit the submodules and packages that this commit needs.

import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { forOperator, Refusal } from "../../model/failure.js";
import { Tail } from "../../process/capture.js";
import type { CommandRunner } from "../../process/command-runner.js";
import { unlessSuccessful } from "../../process/endings.js";
import { shellWord } from "../../text/shell-words.js";
import { isHomeReadOnly, LEAVE_SANDBOX } from "../../util/agent-sandbox.js";
import { ifPresent } from "../../util/files.js";
import { PACKAGE_LOCKFILES, readPackage } from "../../util/package-json.js";
import type { FileChange } from "../changes.js";
import { callerEnvironment } from "../git.js";
import type { Project } from "../project.js";
import type { DisposableCheckout } from "./disposable.js";
import { installSteps, packagesRoot } from "./install.js";
import { linkPackages } from "./packages.js";
import { withOutsideTarballs } from "./tarballs.js";

const INSTALL_SECONDS = 600;
const SANDBOXED = `the home folder is read-only, as in an agent's sandbox, and an install needs its cache and the network: ${LEAVE_SANDBOX}`;
const LISTS = ["dependencies", "devDependencies", "optionalDependencies", "overrides", "resolutions"] as const;

interface Install {
  project: Project;
  /** The working tree's, since the checkout's commit. */
  changes: readonly FileChange[];
  runner: CommandRunner;
  /** For a commit that does not install. */
  remedy: string;
  /** Where the working tree has installed nothing, only a commit with run-time dependencies is installed. */
  isSparing?: boolean;
}

/** Links to the installed packages where those are the commit's too, and otherwise installs what it locks. */
export async function installOldPackages(
  checkout: DisposableCheckout,
  { project, changes, runner, remedy, isSparing = false }: Install,
): Promise<void> {
  const hasChanged =
    haveDependenciesChanged(changes, checkout.top, project.top) || changedCopies(project, changes).length > 0;
  const isOutdated = hasChanged && (!isSparing || needsPackages(project, checkout));
  // An install needs the caller's settings for its registry.
  const env = Object.fromEntries(
    Object.entries(callerEnvironment()).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])),
  );
  for (const { run, cwd } of installSteps(checkout).filter(({ run }) => isOutdated || run.startsWith("git "))) {
    const tail = new Tail();
    const step = { run: `cd ${shellWord(cwd)} && ${run}`, timeout: INSTALL_SECONDS, env };
    const ended = await withOutsideTarballs(checkout, project.top, () =>
      runner.run(step, (_stream, bytes) => tail.add(bytes)),
    );
    const failure = unlessSuccessful(ended, tail.text, "");
    if (!failure) continue;
    const cause = `${checkout.base.slice(0, 7)} does not install with \`${run}\`: ${failure.cause}`;
    throw new Refusal("@install", { ...failure, ...forOperator(cause, isHomeReadOnly() ? SANDBOXED : remedy) });
  }
  if (!isOutdated) await linkPackages(project.top, checkout.top);
}

/** pnpm installs a `file:` or injected folder as hard links to its files. These are such copies of a changed folder. */
export function changedCopies(project: Project, changes: readonly FileChange[]): string[] {
  const home = packagesRoot(project);
  const names = ifPresent(() => readdirSync(join(home, "node_modules/.pnpm"))) ?? [];
  const folders = new Set(changes.flatMap(({ path }) => foldersAbove(relative(home, join(project.top, path)))));
  const marks = [...folders].map((folder) => `file+${folder.replaceAll("/", "+")}_`);
  return names.filter((name) => name.includes("file+") && marks.some((mark) => `${name}_`.includes(mark)));
}

function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === "." ? [] : [folder, ...foldersAbove(folder)];
}

function haveDependenciesChanged(changes: readonly FileChange[], oldTop: string, top: string): boolean {
  const listsIn = (folder: string): string => JSON.stringify(LISTS.map((list) => Object(readPackage(folder))[list]));
  return changes.some(({ path }) => {
    if (basename(path) !== "package.json") return PACKAGE_LOCKFILES.includes(basename(path));
    return listsIn(join(oldTop, dirname(path))) !== listsIn(join(top, dirname(path)));
  });
}

function needsPackages(project: Project, checkout: DisposableCheckout): boolean {
  const isInstalled = ["node_modules", ".pnp.cjs"].some((name) => existsSync(join(packagesRoot(project), name)));
  return isInstalled || Object.keys({ ...Object(readPackage(checkout.root)).dependencies }).length > 0;
}
