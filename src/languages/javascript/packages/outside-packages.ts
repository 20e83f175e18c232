// A package manager saves the path of a tarball or a folder as a relative one. If that leaves the repository, it is wrong in a checkout.

import { lstatSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Tree } from "../../../compare/sides/packages.js";
import { isAmong } from "../../../model/paths.js";
import { PACKAGE_LOCKFILES } from "../../../util/package-json.js";
import { packagesRoot } from "./install.js";
import { packageFolders } from "./links.js";
import { pathDependencies } from "./package-graph.js";

const TEXT_LOCKFILES = PACKAGE_LOCKFILES.filter((name) => name !== "bun.lockb");
/** Wherever it stands in a package.json, so that overrides count too. */
const OUTWARD = /(?<="(?:file|link|portal):)\.\.\/[^"\n]*/g;
const BEFORE_PATH = /(?<![\w./-])(?=\.\.\/)/;

/** For the time of an install, the checkout's paths lead to the tarballs and folders that they name in the repository at `source`. */
export async function withOutsidePackages<T>(checkout: Tree, source: string, install: () => Promise<T>): Promise<T> {
  const home = packagesRoot(checkout);
  const folders = (await packageFolders(checkout.top)).map((folder) => join(checkout.top, folder));
  const paths = new Map<string, string>();
  for (const folder of folders) {
    const declared = pathDependencies(folder).flatMap(({ path }) => (path.startsWith("../") ? path : []));
    for (const path of [...declared, ...(textOf(join(folder, "package.json")).match(OUTWARD) ?? [])]) {
      const target = resolve(source, relative(checkout.top, folder), path);
      if (isAmong(target, [source])) continue;
      // A lockfile has the path both as the package wrote it and from its own folder.
      for (const from of [folder, home]) {
        paths.set(relative(join(source, relative(checkout.top, from)), target), relative(realpathSync(from), target));
      }
    }
  }
  if (paths.size === 0) return install();

  const files = [
    ...folders.map((folder) => join(folder, "package.json")),
    ...TEXT_LOCKFILES.map((name) => join(home, name)),
  ];
  const edits = files
    .map((file) => ({ file, before: textOf(file) }))
    .map((edit) => ({ ...edit, after: withPaths(edit.before, paths) }))
    .filter(({ before, after }) => before !== after);
  try {
    for (const { file, after } of edits) writeFileSync(file, after);
    return await install();
  } finally {
    for (const { file, before } of edits) writeFileSync(file, before);
  }
}

/** npm also lists what a folder has installed, by paths that go on from the folder's. */
function withPaths(text: string, paths: ReadonlyMap<string, string>): string {
  const longestFirst = [...paths].sort(([a], [b]) => b.length - a.length);
  const pieces = text.split(BEFORE_PATH).map((piece) => {
    const found = longestFirst.find(([path]) => piece.startsWith(path) && !/[\w.-]/.test(piece.charAt(path.length)));
    return found ? found[1] + piece.slice(found[0].length) : piece;
  });
  return pieces.join("");
}

/** A link counts as empty, since it may lead out of the checkout. */
function textOf(file: string): string {
  return lstatSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, "utf8") : "";
}
