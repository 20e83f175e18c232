// JavaScript's packages, as the sides of a comparison need them.

import { existsSync, lstatSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Packages } from "../../../compare/sides/packages.js";
import { isAmong } from "../../../model/paths.js";
import { shellWord } from "../../../text/shell-words.js";
import { readPackage } from "../../../util/package-json.js";
import { findProgram } from "../../../util/programs.js";
import { packagesRoot } from "./install.js";
import { hasOtherVersions } from "./installed-versions.js";
import { entriesOf, linkPackages, packageFolders } from "./links.js";
import { locksOf } from "./locks.js";
import { copyMarks, managerOf } from "./manager.js";
import { installPackages } from "./old-packages.js";
import { PNP_FILES, pnpOptions } from "./plug-and-play.js";

const GENERATING_SECONDS = 300;
const QUIET = {
  npm_config_update_notifier: "false",
  npm_config_audit: "false",
  npm_config_fund: "false",
  // pnpm would install before a script, where it takes the packages for another folder's.
  pnpm_config_verify_deps_before_run: "false",
  YARN_ENABLE_TELEMETRY: "0",
  COREPACK_ENABLE_AUTO_PIN: "0",
  NO_UPDATE_NOTIFIER: "1",
};
/** Without these, a package manager tries a registry that is out of reach again and again. */
const OFFLINE = { npm_config_offline: "true", YARN_ENABLE_NETWORK: "0", COREPACK_ENABLE_NETWORK: "0" };

export const javascriptPackages: Packages = {
  caches: [".cache", ".vite", ".vite-temp", ".vitest", ".tmp"],
  locks: locksOf,
  differ: hasOtherVersions,

  async link(source, top) {
    await linkPackages(source, top);
    for (const folder of await packageFolders(top)) copyMarks(join(source, folder), join(top, folder));
  },

  async installedIn(top) {
    const places = (await packageFolders(top)).flatMap((folder) =>
      ["node_modules", ...(existsSync(join(top, folder, ".pnp.cjs")) ? PNP_FILES : [])].map((name) =>
        join(folder, name),
      ),
    );
    return places.filter((path) => existsSync(join(top, path))).sort();
  },

  linksIn: (folder) =>
    [...entriesOf(folder), ...entriesOf(join(folder, ".bin"))].filter((entry) => lstatSync(entry).isSymbolicLink()),

  foldersAbove: (top) => modulesFrom(dirname(top), "/").filter(existsSync),

  install(checkout, { project, changes, runner, name }) {
    const manager = managerOf(packagesRoot(project));
    const remedy = `run ${manager} install so that the lockfile fits package.json; if it does and the registry is within reach, name another commit with --since REF`;
    return installPackages(checkout, { project, changes, runner, name, remedy });
  },

  generator(tree) {
    const homes = [...new Set([packagesRoot(tree), tree.root])];
    const manager = managerOf(packagesRoot(tree));
    const run = `${findProgram(manager) ? manager : "npm"} run postinstall`;
    const steps = homes
      .filter((home) => typeof readPackage(home)?.scripts?.postinstall === "string")
      .map((home) => (home === tree.root ? run : `(cd ${shellWord(relative(tree.root, home))} && ${run})`));
    return steps.length > 0 ? { run: steps.join(" && "), timeout: GENERATING_SECONDS, env: {} } : undefined;
  },

  environment(tree, seen, hasNetwork) {
    const asSeen = (path: string): string => join(seen.top, relative(tree.top, path));
    const programs = modulesFrom(tree.root, tree.top).map((folder) => join(folder, ".bin"));
    const options = pnpOptions(packagesRoot(tree), asSeen);
    return {
      programs: programs.filter(existsSync).map(asSeen),
      variables: { ...QUIET, ...(!hasNetwork && OFFLINE), ...(options && { NODE_OPTIONS: options }) },
    };
  },
};

/** Where Node looks for packages from a folder, up to `last`. */
function modulesFrom(folder: string, last: string): string[] {
  const above = folder !== last && isAmong(folder, [last]) ? modulesFrom(dirname(folder), last) : [];
  return [join(folder, "node_modules"), ...above];
}
