// Vitest's blob reports carry a shard's results to the merge. These make them fit vise.toml, and separate clones.

import { join } from "node:path";
import type { File } from "@vitest/runner";
import type { Vitest } from "vitest/node";

export function writesShardReport({ config }: Vitest): boolean {
  return config.reporters.some((reporter) => Array.isArray(reporter) && reporter[0] === "blob");
}

/**
 * A merge keeps one file of each name, and counts none from a project that it lacks. So that it cannot lose a failure,
 * each shard's part of vise.toml travels under a name of its own, in the root project.
 */
export function renameForMerge(vitest: Vitest, manifest: File): void {
  const { index = 1, count = 1 } = vitest.config.shard ?? {};
  const project = vitest.getRootProject();
  const name = `${manifest.name} (shard ${index} of ${count})`;
  const filepath = join(project.config.root, name);
  const id = project.createSpecification(filepath).taskId;
  Object.assign(manifest, { id, name, filepath, projectName: project.name });
  for (const [at, test] of manifest.tasks.entries()) test.id = `${id}_${at}`;
}

/** A blob holds its shard's absolute paths. In a clone at another path, Vitest would find no test file and fail. */
export function relocateShardReports(vitest: Vitest): void {
  for (const file of vitest.state.blobs?.files ?? []) {
    file.filepath = join(vitest.getProjectByName(file.projectName ?? "").config.root, file.name);
  }
}
