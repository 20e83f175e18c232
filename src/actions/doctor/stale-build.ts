import { staleBuilds } from "../../manifest/stale-builds.js";
import type { Check } from "./check.js";
import { probingTestFiles } from "./vitest-checks.js";

export const staleBuild: Check = async ({ project: { root }, manifest, tracked, uncommitted }) => {
  if (!manifest || manifest.setup) return [];
  const seenByGit = new Set([...tracked, ...uncommitted.keys()]);
  const testFiles = manifest.vitest ? await probingTestFiles(root) : [];
  const remedy = 'add [setup] run = "your build command", then record';
  return staleBuilds(root, manifest, { seenByGit, testFiles }).map((detail) => ({
    check: "stale-build",
    detail,
    remedy,
  }));
};
