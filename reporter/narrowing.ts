import { join } from "node:path";
import type { TestSpecification, Vitest } from "vitest/node";
import type { Session } from "../src/run/session.js";
import { filtersFiles } from "./vitest-internals.js";

/** How a run was narrowed on purpose: to some files, or to some tests within files. */
export type Narrowing = "none" | "files" | "tests";

export function narrowingOf(
  vitest: Vitest,
  { project, manifest }: Session,
  run: { specifications: readonly TestSpecification[]; everything: readonly TestSpecification[] },
): Narrowing {
  const { config } = vitest;
  if (config.mergeReports) return "none";
  const byName =
    vitest.getGlobalTestNamePattern() ||
    config.tagsFilter?.length ||
    run.specifications.some((file) => file.project.config.testNamePattern || picksTests(file));
  if (byName) return "tests";

  const fromSubfolder = manifest.vitest && config.root.startsWith(`${join(project.root, manifest.vitest.root, ".")}/`);
  const byFile =
    run.specifications.length < run.everything.length ||
    filtersFiles(vitest) ||
    config.changed ||
    config.related ||
    config.shard ||
    config.project.length > 0 ||
    fromSubfolder;
  return byFile ? "files" : "none";
}

function picksTests({ testNamePattern, testLines, testIds, testTagsFilter }: TestSpecification): boolean {
  return Boolean(testNamePattern || testLines?.length || testIds?.length || testTagsFilter?.length);
}
