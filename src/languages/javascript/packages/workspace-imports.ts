import { realpathSync } from "node:fs";
import { join } from "node:path";
import type { Tree } from "../../../compare/sides/packages.js";
import { readPackage } from "../../../util/package-json.js";
import { packagesRoot } from "./install.js";
import { packageFolders } from "./links.js";
import { declaredEntries, declaredNames, isWorkspaceLink, RUNTIME_LISTS } from "./package-graph.js";
import { usesPnp } from "./plug-and-play.js";

const LISTS = [...RUNTIME_LISTS, "devDependencies"];

/** Gives, for the folder of a package, the folders of the repository's own packages on which it depends. */
export async function workspaceImports(tree: Tree): Promise<(folder: string) => string[]> {
  const { top } = tree;
  if (!usesPnp(packagesRoot(tree)))
    return (folder) =>
      declaredEntries(folder, LISTS).flatMap((entry) => (isWorkspaceLink(top, entry) ? realpathSync(entry) : []));
  // There are no links to follow.
  const folders = (await packageFolders(top)).map((folder) => join(top, folder));
  const byName = new Map(folders.map((folder) => [readPackage(folder)?.name, folder]));
  return (folder) => declaredNames(folder, LISTS).flatMap((name) => byName.get(name) ?? []);
}
