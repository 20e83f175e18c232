// Giving a disposable checkout the packages that its source has installed, with no network and little copying.

import {
  copyFileSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, relative } from "node:path";
import { git, records } from "../../../git/git.js";
import { isAmong } from "../../../model/paths.js";
import { ifPresent } from "../../../util/files.js";
import { dependentsOfWorkspace, isWorkspaceLink } from "./package-graph.js";

/** Where pnpm, Bun and Yarn keep the packages to which their links lead. */
const STORES = [".pnpm", ".bun", ".store"];

/**
 * Each `node_modules` becomes a folder of links, so what tools cache there stays in the checkout. A link into the
 * source's own tree, as a workspace has, leads to the same place in the checkout instead. An installed package that
 * needs a workspace package is copied, since Node looks for its imports from its real path.
 */
export async function linkPackages(source: string, top: string): Promise<void> {
  const sourceTop = realpathSync(source);
  const folders = await packageFolders(top);
  const entries = entriesIn(sourceTop, folders);
  const isWorkspace = entries.some((entry) => isWorkspaceLink(sourceTop, entry));
  const copied = [...(isWorkspace ? dependentsOfWorkspace(sourceTop, entries) : [])].filter((folder) =>
    isAmong(folder, [sourceTop]),
  );
  const inCheckout = (path: string): string => join(top, relative(sourceTop, path));

  const link = (folder: string): void => {
    const names = ifPresent(() => readdirSync(folder));
    if (!names || existsSync(inCheckout(folder))) return;
    mkdirSync(inCheckout(folder), { recursive: true });
    for (const name of names) {
      const from = join(folder, name);
      if (!existsSync(from) || (name.startsWith(".") && name !== ".bin" && !STORES.includes(name))) continue;
      if (name === ".bin") linkPrograms(from, inCheckout(from));
      else if (copied.includes(from)) copy(from);
      else if (/^(@[^+]*|node_modules)$/.test(name) || copied.some((each) => isAmong(each, [from]))) link(from);
      else symlinkSync(targetOf(from), inCheckout(from));
    }
  };
  const copy = (folder: string): void => {
    const nested = join(folder, "node_modules");
    cpSync(folder, inCheckout(folder), { recursive: true, verbatimSymlinks: true, filter: (path) => path !== nested });
    link(nested);
  };
  const targetOf = (path: string): string => {
    const real = realpathSync(path);
    const isOwn = isWorkspaceLink(sourceTop, path) || (lstatSync(path).isSymbolicLink() && isAmong(real, copied));
    return isOwn ? inCheckout(real) : real;
  };
  /** pnpm's are scripts and npm's are relative links, and both find their package from where they are. */
  const linkPrograms = (from: string, to: string): void => {
    mkdirSync(to);
    for (const entry of ifPresent(() => readdirSync(from, { withFileTypes: true })) ?? []) {
      const [program, copy] = [join(from, entry.name), join(to, entry.name)];
      if (entry.isFile()) copyFileSync(program, copy);
      if (!entry.isSymbolicLink()) continue;
      const target = readlinkSync(program);
      symlinkSync(isAbsolute(target) && existsSync(program) ? targetOf(program) : target, copy);
    }
  };
  for (const folder of folders) link(join(sourceTop, folder, "node_modules"));
}

/** The top level and each folder with a package.json, from the top level. */
export async function packageFolders(top: string): Promise<string[]> {
  const manifests = records(
    await git(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":(glob)**/package.json"),
  );
  return [...new Set([".", ...manifests.map(dirname)])];
}

/** What these folders have installed. */
function entriesIn(top: string, folders: readonly string[]): string[] {
  return folders.flatMap((folder) => entriesOf(join(top, folder, "node_modules")));
}

/** The packages in a `node_modules`, scoped ones too. */
export function entriesOf(folder: string): string[] {
  return (ifPresent(() => readdirSync(folder)) ?? [])
    .map((name) => join(folder, name))
    .filter((path) => !basename(path).startsWith(".") && existsSync(path))
    .flatMap((path) => (basename(path).startsWith("@") ? entriesOf(path) : path));
}
