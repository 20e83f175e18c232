import { existsSync } from "node:fs";
import { join } from "node:path";
import { editedSinceBaseline } from "../../git/baseline-commit.js";
import type { Project } from "../../git/project.js";
import type { Baseline, Declaration } from "../../model/baseline.js";
import { hashFile, ifPresent } from "../../util/files.js";

// What can be told about the probes in test files without starting Vitest.

/** The recorded ones whose file still exists, with their inputs as they are now. */
export function presumedTestProbes(root: string, { probes }: Baseline): [string, Declaration][] {
  const hashes = new Map<string, string>();
  const hashNow = (path: string): [string, string] => {
    const hash = hashes.get(path) ?? ifPresent(() => hashFile(join(root, path))) ?? "";
    hashes.set(path, hash);
    return [path, hash];
  };
  const rehashed = (files: ReadonlyMap<string, string>): Map<string, string> => new Map([...files.keys()].map(hashNow));
  return [...probes]
    .filter(([, { source }]) => source && existsSync(join(root, source.file)))
    .map(([id, probe]) => [
      id,
      { ...probe, deps: rehashed(probe.deps), pin: probe.pin && { specs: rehashed(probe.pin.specs) } },
    ]);
}

export async function editedProbeFiles(project: Project, { probes }: Baseline): Promise<string[]> {
  const files = new Set([...probes.values()].flatMap(({ source }) => source?.file ?? []));
  if (files.size === 0) return [];
  return (await editedSinceBaseline(project)).filter((path) => files.has(path));
}
