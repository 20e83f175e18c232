import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import type { TestProject } from "vitest/node";

declare module "vitest" {
  interface ProvidedContext {
    /** The folder that holds exactly what users install. */
    packedVise: string;
  }
}

/** Global setup: packs the current build once for the whole run. */
export default async function pack(project: TestProject) {
  const folder = mkdtempSync(join(tmpdir(), "packed-"));
  await execa("npm", ["pack", "--ignore-scripts", "--offline", "--pack-destination", folder], {
    cwd: project.config.root,
  });
  await execa("tar", ["-xzf", ...readdirSync(folder)], { cwd: folder });
  project.provide("packedVise", join(folder, "package"));
  return () => rmSync(folder, { recursive: true });
}
