import { join } from "node:path";
import type { Vitest } from "vitest/node";
import { LOCKFILE, MANIFEST } from "../src/model/paths.js";

/** Makes watch mode run every test again when the lockfile is written or deleted. No test imports it. */
export function watchBaseline(vitest: Vitest, root: string): void {
  const lockfile = join(root, LOCKFILE);
  const testsToRun = (file: string): string[] | undefined => {
    if (file !== lockfile) return undefined;
    // Which tests vise.toml stands for depends on the baseline too.
    vitest.invalidateFile(join(root, MANIFEST));
    return vitest.state.getFilepaths();
  };
  // Unlike `forceRerunTriggers`, this takes no glob, so the project's path may hold any character.
  vitest.config.watchTriggerPatterns = [
    ...(vitest.config.watchTriggerPatterns ?? []),
    { pattern: /\.lock$/, testsToRun },
  ];
  vitest.vite.watcher.add(lockfile);
  // Vitest runs nothing for a deleted file.
  vitest.vite.watcher.on("unlink", (file) => file === lockfile && vitest.watcher.onFileChange(file));
}
