import { cpSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { files } from "../../package.json";

declare module "vitest" {
  interface ProvidedContext {
    /** The folder that holds what users install. `.ci/package` tries the tarball itself. */
    packedVise: string;
    /** The folder in which `recorded` keeps each project that it has recorded in this run. */
    recordings: string;
  }
}

export default function setUp(project: TestProject) {
  const folder = mkdtempSync(join(tmpdir(), "vise-tests-"));
  const [packed, recordings] = [join(folder, "package"), join(folder, "recordings")];
  for (const name of ["package.json", ...files]) {
    cpSync(join(project.config.root, name), join(packed, name), { recursive: true });
  }
  mkdirSync(recordings);
  project.provide("packedVise", packed);
  project.provide("recordings", recordings);
  return () => rmSync(folder, { recursive: true });
}
