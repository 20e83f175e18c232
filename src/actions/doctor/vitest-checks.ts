import { join } from "node:path";
import { askGit, records } from "../../git/git.js";
import { resolveFrom, vitestProblem } from "../../probes/vitest/installation.js";
import { listOf } from "../../text/phrases.js";
import type { Check } from "./check.js";

const check = "vitest";
const PROBING = String.raw`from ["']vise["']|\.toMatchBaseline(Tree)?\(`;
const TEST_FILES = ["*.test.*", "*.spec.*"];

/** The test files that seem to hold probes. */
export async function probingTestFiles(root: string): Promise<string[]> {
  return records((await askGit(root, "grep", "--untracked", "-lzE", PROBING, "--", ...TEST_FILES)) ?? "");
}

export const vitestSetup: Check = async ({ project: { root }, manifest }) => {
  if (!manifest) return [];
  const probing = await probingTestFiles(root);
  if (!manifest.vitest) {
    const detail = `${listOf(probing)} seems to hold probes, but vise.toml has no [vitest], so the gate does not run them`;
    return probing.length === 0 ? [] : [{ check, detail, remedy: "add a [vitest] table, then record" }];
  }
  const folder = join(root, manifest.vitest.root);
  const problem = vitestProblem(folder);
  if (problem) return [{ check, detail: problem.cause, remedy: problem.remedy }];
  const stranded = probing.filter((file) => !resolveFrom(join(root, file, ".."), "vise/runner"));
  const remedy = "add vise's tarball or git URL to the project's development dependencies";
  return stranded.length === 0 ? [] : [{ check, detail: `${listOf(stranded)} cannot import vise`, remedy }];
};
