// A package manager saves a tarball's path as a relative one. If that leaves the repository, it is wrong in a checkout.

import { lstatSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { isAmong } from "../../model/paths.js";
import { PACKAGE_LOCKFILES } from "../../util/package-json.js";
import type { DisposableCheckout } from "./disposable.js";
import { packagesRoot } from "./install.js";

const TEXT_LOCKFILES = PACKAGE_LOCKFILES.filter((name) => name !== "bun.lockb");
const TARBALL = /(?<![\w./-])\.\.\/[^"\n:]*?\.(?:tgz|tar\.gz|tar)(?![\w./-])/g;

/** For the time of an install, the checkout's paths lead to the tarballs that they name in the repository at `source`. */
export async function withOutsideTarballs<T>(
  checkout: DisposableCheckout,
  source: string,
  install: () => Promise<T>,
): Promise<T> {
  const home = packagesRoot(checkout);
  const manifests = (await checkout.filesOfBase()).filter((path) => basename(path) === "package.json");
  const folders = manifests.map((path) => join(checkout.top, dirname(path)));
  const paths = new Map<string, string>();
  for (const folder of folders) {
    for (const path of textOf(join(folder, "package.json")).match(TARBALL) ?? []) {
      const tarball = resolve(source, relative(checkout.top, folder), path);
      if (isAmong(tarball, [source])) continue;
      // A lockfile has the path both as the package wrote it and from its own folder.
      for (const from of [folder, home]) {
        paths.set(relative(join(source, relative(checkout.top, from)), tarball), relative(realpathSync(from), tarball));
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
    .map((edit) => ({ ...edit, after: edit.before.replace(TARBALL, (path) => paths.get(path) ?? path) }))
    .filter(({ before, after }) => before !== after);
  try {
    for (const { file, after } of edits) writeFileSync(file, after);
    return await install();
  } finally {
    for (const { file, before } of edits) writeFileSync(file, before);
  }
}

/** A link counts as empty, since it may lead out of the checkout. */
function textOf(file: string): string {
  return lstatSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, "utf8") : "";
}
