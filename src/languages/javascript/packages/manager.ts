// Which package manager a folder uses. A project that has moved to another often keeps the old lockfile.

import { cpSync, existsSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { declaredManager, lockersOf, type PackageManager, packageManagerIn } from "../../../util/package-json.js";

/** What each manager writes when it installs. Bun leaves a mark only where it isolates packages. */
const MARKS: readonly (readonly [PackageManager, string])[] = [
  ["npm", "node_modules/.package-lock.json"],
  ["pnpm", "node_modules/.modules.yaml"],
  ["yarn", "node_modules/.yarn-integrity"],
  ["yarn", ".yarn/install-state.gz"],
  ["bun", "node_modules/.bun"],
];

/**
 * The one that the checkout at `home` declares. Of several that have a lockfile there, the one whose lockfile has
 * changed, or else the one that last installed in `usersHome`.
 */
export function managerOf(home: string, usersHome = home, changed: readonly PackageManager[] = []): PackageManager {
  const lockers = lockersOf(home);
  const installers = MARKS.filter(([, mark]) => existsSync(join(usersHome, mark)))
    .sort(([, a], [, b]) => statSync(join(usersHome, b)).mtimeMs - statSync(join(usersHome, a)).mtimeMs)
    .map(([manager]) => manager);
  const isUnmarked = installers.length === 0 && existsSync(join(usersHome, "node_modules"));
  const likely = [...installers.filter((each) => changed.includes(each)), ...changed, ...installers];
  if (isUnmarked) likely.push("bun");
  const fits = (manager: PackageManager): boolean =>
    lockers.length > 0 ? lockers.includes(manager) : installers.includes(manager);
  return declaredManager(home) ?? likely.find(fits) ?? packageManagerIn(home);
}

/** Lets a folder of links tell which manager installed the packages to which they lead. */
export function copyMarks(usersHome: string, home: string): void {
  for (const [, mark] of MARKS) {
    const [from, to] = [join(usersHome, mark), join(home, mark)];
    if (existsSync(from) && existsSync(dirname(to)) && !existsSync(to)) cpSync(from, to, { preserveTimestamps: true });
  }
}
