// Which of a project's own dependencies bring other code on the two sides, themselves or through those that they need.

import { realpathSync } from "node:fs";
import type { Both } from "../../../compare/side.js";
import { digestOf } from "../../../util/hash.js";
import { readPackage } from "../../../util/package-json.js";
import { declaredNames, entryOf, RUNTIME_LISTS } from "./package-graph.js";

const INSTALLED_LISTS = ["dependencies", "optionalDependencies"];

/**
 * By name, each with a digest of what has changed. `changedText` is that of the changed lines of lockfiles and patches,
 * since other code can come under the same version.
 */
export function changedDependencies(
  roots: Both<string>,
  changedText: string,
): Map<string, { text: string; isForUsers: boolean }> {
  const lists = [...RUNTIME_LISTS, "devDependencies"];
  const kept = new Set(declaredNames(roots.old, lists));
  const forUsers = new Set(declaredNames(roots.new, RUNTIME_LISTS));
  const specifierOf = (root: string, name: string): unknown =>
    lists.map((list) => Object(readPackage(root))[list]?.[name]).find(Boolean);
  const words = new Set(changedText.replaceAll("node_modules/", " ").match(/(@[\w.-]+\/)?\w[\w.-]*/g));
  const changed = declaredNames(roots.new, lists).flatMap((name) => {
    const [old, now] = [roots.old, roots.new].map((root) => ({
      installed: installedWith(root, name),
      specifier: specifierOf(root, name),
    }));
    const isInstalled = old?.installed.size && now?.installed.size;
    const text = (side: typeof old): string =>
      String(isInstalled ? [...(side?.installed ?? [])].sort() : side?.specifier);
    const isNamed = [name, ...(now?.installed.keys() ?? [])].some((each) => words.has(each));
    if (!kept.has(name) || (text(old) === text(now) && !isNamed)) return [];
    return [[name, { text: digestOf([text(old), text(now), changedText]), isForUsers: forUsers.has(name) }] as const];
  });
  return new Map(changed);
}

/** The versions of a package and of all that it needs, by their names. */
function installedWith(root: string, name: string): Map<string, string> {
  const versions = new Map<string, string>();
  const first = entryOf(root, name);
  const folders = new Set(first ? [realpathSync(first)] : []);
  // The set grows while it is walked.
  for (const folder of folders) {
    const manifest = Object(readPackage(folder));
    versions.set(manifest.name, `${versions.get(manifest.name) ?? ""} ${manifest.version}`);
    for (const each of declaredNames(folder, INSTALLED_LISTS)) {
      const entry = entryOf(folder, each);
      if (entry) folders.add(realpathSync(entry));
    }
  }
  return versions;
}
