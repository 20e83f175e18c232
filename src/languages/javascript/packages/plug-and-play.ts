// Yarn's Plug'n'Play has no node_modules. Node finds packages through a file that Yarn writes, by paths from that file.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

/** All that an install leaves. */
export const PNP_FILES = [
  ...[".pnp.cjs", ".pnp.loader.mjs", ".pnp.data.json"],
  ...[".yarn/cache", ".yarn/unplugged", ".yarn/install-state.gz"],
];

/** A path into the global cache would hold at only one of a side's two places. Yarn copies from there, with no network. */
export const OWN_CACHE = { YARN_ENABLE_GLOBAL_CACHE: "false" };

export function usesPnp(home: string): boolean {
  return existsSync(join(home, ".pnp.cjs"));
}

/** The options that `yarn node` would give Node. */
export function pnpOptions(home: string, asSeen: (path: string) => string): string | undefined {
  if (!usesPnp(home)) return undefined;
  const loader = join(home, ".pnp.loader.mjs");
  const forModules = existsSync(loader) ? ` --experimental-loader ${pathToFileURL(asSeen(loader)).href}` : "";
  const hook = asSeen(join(home, ".pnp.cjs"));
  // Yarn takes this option out before it adds its own, and would leave a needless quote behind.
  return `--require ${/\s/.test(hook) ? JSON.stringify(hook) : hook}${forModules}`;
}
