import { existsSync } from "node:fs";
import { join } from "node:path";
import { records, tryGit } from "../../git/git.js";
import type { Project } from "../../git/project.js";
import type { Baseline, Declaration } from "../../model/baseline.js";
import { LOCKFILE } from "../../model/paths.js";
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

export async function editedProbeFiles({ root }: Project, { probes }: Baseline): Promise<string[]> {
  const files = new Set([...probes.values()].flatMap(({ source }) => source?.file ?? []));
  if (files.size === 0) return [];
  const changedSince = async (commit: string): Promise<string[]> =>
    records((await tryGit(root, "diff", "--name-only", "--no-renames", "--relative", "-z", commit, "--")).stdout);
  const committed = (await tryGit(root, "log", "-1", "--format=%H", "--", LOCKFILE)).stdout.trim();
  const changed = await changedSince(committed || "HEAD");
  // A baseline that is not committed yet is newer than every commit.
  const since = committed && changed.includes(LOCKFILE) ? await changedSince("HEAD") : changed;
  return since.filter((path) => files.has(path));
}
