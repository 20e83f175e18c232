// Giving a checkout the submodules and packages that it needs.

import { existsSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import type { Change, Tree } from "../../../compare/sides/packages.js";
import type { DisposableCheckout } from "../../../git/checkouts/disposable.js";
import { isAmong } from "../../../model/paths.js";
import type { CommandRunner } from "../../../process/command-runner.js";
import { runInstallStep } from "../../../process/install-step.js";
import { lockerWith } from "../../../util/package-json.js";
import { installSteps, packageSteps, packagesRoot } from "./install.js";
import { linkPackages } from "./links.js";
import { changedInputs } from "./locks.js";
import { managerOf } from "./manager.js";
import { withOutsidePackages } from "./outside-packages.js";
import { pathDependencies } from "./package-graph.js";
import { OWN_CACHE } from "./plug-and-play.js";

const VARIABLES = {
  // Under "production", Yarn 1 and pnpm leave out the tools that build and test.
  NODE_ENV: "development",
  // Through a hard link, a script that patches a package would patch the user's too.
  npm_config_package_import_method: "clone-or-copy",
  pnpm_config_package_import_method: "clone-or-copy",
  YARN_NM_MODE: "classic",
  ...OWN_CACHE,
};

interface Install extends Omit<Change, "commit"> {
  runner: CommandRunner;
  /** What a failure calls the checkout. */
  name: string;
  /** For a checkout that does not install. */
  remedy: string;
}

/** For an earlier commit: links to the installed packages where those are its own too, and otherwise installs what it locks. */
export async function installOldPackages(checkout: DisposableCheckout, given: Omit<Install, "name">): Promise<void> {
  const install = { ...given, name: checkout.base.slice(0, 7) };
  for (const step of installSteps(checkout))
    if (step.run.startsWith("git ")) await runInstallStep(install.runner, step, install);
  if ((await changedInputs({ ...install, commit: checkout.base })).length > 0) await installPackages(checkout, install);
  else await linkPackages(install.project.top, checkout.top);
}

/** Installs what the checkout locks, in the project and in each folder that it needs and that has packages of its own. */
export async function installPackages(checkout: Tree, install: Install): Promise<void> {
  const { top, root } = checkout;
  const { project, changes, runner } = install;
  const inProject = (folder: string): string => join(project.top, relative(top, folder));
  const homes = new Set([packagesRoot(checkout)]);
  const users = new Set([root, ...homes]);
  // The set grows while it is walked.
  for (const user of users) {
    for (const { path } of pathDependencies(user)) {
      const folder = resolve(user, path);
      if (!isAmong(folder, [top])) continue;
      users.add(folder);
      if (existsSync(join(inProject(folder), "node_modules"))) homes.add(packagesRoot({ top, root: folder }));
    }
  }
  for (const home of [...homes].reverse()) {
    const here = changes.filter(({ path }) => join(top, path) === join(home, basename(path)));
    const changed = here.flatMap(({ path }) => lockerWith(basename(path)) ?? []);
    const manager = managerOf(home, inProject(home), changed);
    const flags = manager === "bun" ? " --backend=copyfile" : "";
    for (const { run, cwd } of packageSteps(home, manager))
      await withOutsidePackages(checkout, project.top, () =>
        runInstallStep(runner, { run: run + flags, cwd, env: VARIABLES }, install),
      );
  }
}
