// Giving a checkout of an earlier commit the submodules and packages that this commit needs.

import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { forOperator, Refusal } from "../../model/failure.js";
import { isAmong } from "../../model/paths.js";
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
import { withOutsidePackages } from "./outside-packages.js";
import { entryOf, isWorkspaceLink, pathDependencies } from "./package-graph.js";
import { linkPackages, packageFolders } from "./packages.js";

const INSTALL_SECONDS = 600;
const SANDBOXED = `the home folder is read-only, as in an agent's sandbox, and an install needs its cache and the network: ${LEAVE_SANDBOX}`;
const LISTS = ["dependencies", "devDependencies", "optionalDependencies", "overrides", "resolutions"] as const;

type Step = ReturnType<typeof installSteps>[number];

interface Install {
  project: Project;
  /** The working tree's, since the checkout's commit. */
  changes: readonly FileChange[];
  runner: CommandRunner;
  /** What a failure calls the checkout, in place of its commit. */
  name?: string;
  /** For a commit that does not install. */
  remedy: string;
  /** Where the working tree has installed nothing, only a commit with run-time dependencies is installed. */
  isSparing?: boolean;
}

/**
 * Links to the installed packages where those are the commit's too, and otherwise installs what it locks.
 * Says whether it installed because the dependencies have changed.
 */
export async function installOldPackages(checkout: DisposableCheckout, install: Install): Promise<boolean> {
  const { project, changes, isSparing = false } = install;
  const isUpgrade = haveDependenciesChanged(changes, checkout.top, project.top);
  const hasChanged = isUpgrade || (await changedCopies(project, changes)).length > 0;
  const isOutdated = hasChanged && (!isSparing || needsPackages(project, checkout));
  await runSteps(checkout, installSteps(checkout).filter(isForSubmodules), install);
  if (isOutdated) await installPackages(checkout, install);
  else await linkPackages(project.top, checkout.top);
  return isUpgrade && isOutdated;
}

/** Installs what the checkout locks, in the project and in each folder that it needs and that has packages of its own. */
export async function installPackages(checkout: DisposableCheckout, install: Install): Promise<void> {
  const { top, root } = checkout;
  const homes = new Set([packagesRoot(checkout)]);
  const users = new Set([root, ...homes]);
  // The set grows while it is walked.
  for (const user of users) {
    for (const { path } of pathDependencies(user)) {
      const folder = resolve(user, path);
      if (!isAmong(folder, [top])) continue;
      users.add(folder);
      if (existsSync(join(install.project.top, relative(top, folder), "node_modules")))
        homes.add(packagesRoot({ top, root: folder }));
    }
  }
  const steps = [...homes].reverse().flatMap((home) => installSteps({ top, root: home, lacksSubmodules: false }));
  await runSteps(checkout, steps, install);
}

/**
 * The installed copies of folders that have changed. Yarn and Bun copy a `file:` folder, and pnpm makes hard links to
 * its files, as it does for an injected one.
 */
export async function changedCopies(project: Project, changes: readonly FileChange[]): Promise<string[]> {
  const { top } = project;
  const home = packagesRoot(project);
  const names = ifPresent(() => readdirSync(join(home, "node_modules/.pnpm"))) ?? [];
  const folders = new Set(changes.flatMap(({ path }) => foldersAbove(relative(home, join(top, path)))));
  const marks = [...folders].map((folder) => `file+${folder.replaceAll("/", "+")}_`);
  const inStore = names.filter((name) => name.includes("file+") && marks.some((mark) => `${name}_`.includes(mark)));
  const users = (await packageFolders(top)).map((folder) => join(top, folder));
  const declared = users.flatMap((user) =>
    pathDependencies(user).flatMap(({ name, path }) => {
      const entry = folders.has(relative(home, resolve(user, path))) && entryOf(user, name);
      return entry && !isWorkspaceLink(top, entry) ? entry : [];
    }),
  );
  return [...inStore, ...declared];
}

function isForSubmodules({ run }: Step): boolean {
  return run.startsWith("git ");
}

async function runSteps(checkout: DisposableCheckout, steps: readonly Step[], install: Install): Promise<void> {
  const { project, runner, remedy } = install;
  // An install needs the caller's settings for its registry.
  const env = Object.fromEntries(
    Object.entries(callerEnvironment()).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])),
  );
  for (const { run, cwd } of steps) {
    const tail = new Tail();
    const step = { run: `cd ${shellWord(cwd)} && ${run}`, timeout: INSTALL_SECONDS, env };
    const ended = await withOutsidePackages(checkout, project.top, () =>
      runner.run(step, (_stream, bytes) => tail.add(bytes)),
    );
    const failure = unlessSuccessful(ended, tail.text, "");
    if (!failure) continue;
    const cause = `${install.name ?? checkout.base.slice(0, 7)} does not install with \`${run}\`: ${failure.cause}`;
    throw new Refusal("@install", { ...failure, ...forOperator(cause, isHomeReadOnly() ? SANDBOXED : remedy) });
  }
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
