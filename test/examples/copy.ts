import { fileURLToPath } from "node:url";
import { Folder, freeze } from "../support/index.js";
import { type VitestProject, vitestProject } from "../support/vitest.js";

/** A copy of a folder of examples/, set up and recorded as its README says. */
export async function recordedExample(name: string): Promise<VitestProject> {
  const files = new Folder(fileURLToPath(new URL(`../../examples/${name}`, import.meta.url))).snapshot(".");
  const repo = vitestProject(
    Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, Buffer.from(bytes, "latin1")])),
  );
  await repo.json("init");
  repo.commit();
  await freeze(repo);
  return repo;
}
