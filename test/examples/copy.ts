import { fileURLToPath } from "node:url";
import { Folder, freeze } from "../support/index.js";
import { type VitestProject, vitestProject } from "../support/vitest.js";

/** A copy of a folder of examples/, set up and recorded as its README says. */
export async function recordedExample(name: string): Promise<VitestProject> {
  const repo = vitestProject(new Folder(fileURLToPath(new URL(`../../examples/${name}`, import.meta.url))).files());
  await repo.json("init");
  repo.commit();
  await freeze(repo);
  return repo;
}
