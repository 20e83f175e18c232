// Shard reports, which `--reporter=blob` writes, carry results to the merge. These make them fit vise.toml,
// and separate clones.

import { join } from "node:path";
import type { File } from "@vitest/runner";
import type { Vitest } from "vitest/node";
import { mergedFiles, moveToRootProject } from "./vitest-internals.js";

export function writesShardReport({ config }: Vitest): boolean {
  return config.reporters.some((reporter) => Array.isArray(reporter) && reporter[0] === "blob");
}

/**
 * A merge keeps one file of each name, and counts none from a project that it lacks. So that it cannot lose a failure,
 * each shard's part of vise.toml travels under a name of its own, in the root project.
 */
export function renameForMerge(vitest: Vitest, manifest: File): void {
  const { index = 1, count = 1 } = vitest.config.shard ?? {};
  moveToRootProject(vitest, manifest, `${manifest.name} (shard ${index} of ${count})`);
}

/** A shard report holds its shard's absolute paths. In a clone at another path, Vitest would find no test file and fail. */
export function relocateShardReports(vitest: Vitest): void {
  for (const file of mergedFiles(vitest)) {
    file.filepath = join(vitest.getProjectByName(file.projectName ?? "").config.root, file.name);
  }
}
