// Yarn and Bun copy a `file:` folder, and pnpm makes hard links to its files, as it does for an injected one. Such a
// copy is the working tree's, so it cannot be lent to a commit in which the folder was different.

import { readdirSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import type { Project } from "../../../git/project.js";
import { ifPresent } from "../../../util/files.js";
import { packagesRoot } from "./install.js";
import { entryOf, isWorkspaceLink, pathDependencies } from "./package-graph.js";

/** Those of `paths` that lie in a folder of which a copy is installed. `users` are the folders with a package.json. */
export function changedCopies(project: Project, users: readonly string[], paths: readonly string[]): string[] {
  const { top } = project;
  const home = packagesRoot(project);
  const inStore = (ifPresent(() => readdirSync(join(home, "node_modules/.pnpm"))) ?? []).filter((name) =>
    name.includes("file+"),
  );
  const declared = users.flatMap((user) =>
    pathDependencies(user).flatMap(({ name, path }) => {
      const entry = entryOf(user, name);
      return entry && !isWorkspaceLink(top, entry) ? relative(home, resolve(user, path)) : [];
    }),
  );
  const isCopied = (folder: string): boolean =>
    declared.includes(folder) || inStore.some((name) => `${name}_`.includes(`file+${folder.replaceAll("/", "+")}_`));
  return paths.filter((path) => foldersAbove(relative(home, join(top, path))).some(isCopied));
}

function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === "." ? [] : [folder, ...foldersAbove(folder)];
}
