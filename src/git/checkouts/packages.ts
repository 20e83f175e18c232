// Giving a disposable checkout the packages that its source has installed, with no network and no copying.

import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  symlinkSync,
} from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { isAmong } from "../../model/paths.js";
import { ifPresent } from "../../util/files.js";
import { git, records } from "../git.js";

/**
 * Each `node_modules` becomes a folder of links, so what tools cache there stays in the checkout. A link into the
 * source's own tree, as a workspace has, leads to the same place in the checkout instead.
 */
export async function linkPackages(source: string, top: string): Promise<void> {
  const sourceTop = realpathSync(source);
  const manifests = records(
    await git(top, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ":(glob)**/package.json"),
  );
  const link = (folder: string): void => {
    const names = ifPresent(() => readdirSync(join(sourceTop, folder)));
    if (!names || existsSync(join(top, folder))) return;
    mkdirSync(join(top, folder), { recursive: true });
    for (const name of names) {
      const [from, to] = [join(sourceTop, folder, name), join(top, folder, name)];
      if (name === ".bin") linkPrograms(from, to);
      else if (name.startsWith("@")) link(join(folder, name));
      else if (existsSync(from) && (!name.startsWith(".") || name === ".pnpm")) symlinkSync(targetOf(from), to);
    }
  };
  const targetOf = (path: string): string => {
    const real = realpathSync(path);
    const isInstalled =
      !lstatSync(path).isSymbolicLink() || relative(sourceTop, real).split("/").includes("node_modules");
    return !isInstalled && isAmong(real, [sourceTop]) ? join(top, relative(sourceTop, real)) : real;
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
  for (const folder of new Set([".", ...manifests.map(dirname)])) link(join(folder, "node_modules"));
}
