// The packages of the two sides.

import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { FileChange } from "../git/changes.js";
import { packagesRoot } from "../git/checkouts/install.js";
import { entryOf } from "../git/checkouts/package-graph.js";
import type { Project } from "../git/project.js";
import { Refusal, repairable } from "../model/failure.js";
import { decodeDocument } from "../text/document-text.js";
import { ifPresent } from "../util/files.js";
import { parsePackage, readPackage } from "../util/package-json.js";

/** The folders, on each side, of the project's direct dependencies whose versions differ. */
export function upgradedPackages(old: string, now: string): { old: string[]; now: string[] } {
  const names = Object.keys({ ...Object(readPackage(old)).dependencies, ...Object(readPackage(now)).dependencies });
  const pairs = names.map((name) => [folderOf(old, name), folderOf(now, name)]);
  const versionIn = (folder: string | undefined): unknown => folder && Object(readPackage(folder)).version;
  const upgraded = pairs.filter(([before, after]) => versionIn(before) !== versionIn(after));
  return { old: upgraded.flatMap(([folder]) => folder ?? []), now: upgraded.flatMap(([, folder]) => folder ?? []) };
}

/** The new side uses what is installed, so an upgrade that is only locked would be compared with itself. */
export function refuseUninstalledUpgrade(project: Project, changes: readonly FileChange[]): void {
  const folder = packagesRoot(project);
  const lockfile = join(folder, "package-lock.json");
  if (!changes.some(({ path }) => join(project.top, path) === lockfile)) return;
  const locked = Object(parsePackage(ifPresent(() => decodeDocument(readFileSync(lockfile))) ?? "")).packages;
  for (const [path, entry] of Object.entries({ ...locked })) {
    const [wanted, installed] = [Object(entry).version, Object(readPackage(join(folder, path))).version];
    if (!path.includes("node_modules/") || !wanted || !installed || wanted === installed) continue;
    throw new Refusal(
      "@fuzz",
      repairable(`package-lock.json has ${path} at ${wanted}, but ${installed} is installed`, "run npm install"),
    );
  }
}

function folderOf(from: string, name: string): string | undefined {
  const entry = entryOf(from, name);
  return entry && realpathSync(entry);
}
