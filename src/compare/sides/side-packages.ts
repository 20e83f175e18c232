// The packages of a side. Overlays keep them as they are, whoever installed them. Without overlays they are the side's
// own copy, which is made again once something has changed it.

import { execFile } from "node:child_process";
import {
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { forOperator, Refusal } from "../../model/failure.js";
import { isAmong } from "../../model/paths.js";
import { removeScratch } from "../../process/scratch.js";
import { encodeName } from "../../util/file-names.js";
import { realPathOf } from "../../util/files.js";
import { LINKS, layerOf, type Overlaid } from "./layers.js";
import type { Packages } from "./packages.js";
import { stampOfAll, walk } from "./walk.js";

/** It is kept with the side, as JSON. Paths are from the top level. */
export interface Provided extends Overlaid {
  paths: string[];
  /** The folders outside the repository to which links lead. */
  outside: string[];
  /** Of the paths that no overlay protects. */
  stamp: string;
}

export interface Provision {
  slot: string;
  top: string;
  /** The top level that has the packages: the user's, or the side's own after an install. */
  source: string;
  paths: string[];
  packages: Packages;
  hasOverlays: boolean;
}

export async function providePackages(provision: Provision): Promise<Provided> {
  const { slot, top, source, paths, packages, hasOverlays } = provision;
  const all = paths.map((path) => ({ path, source: realPathOf(join(source, path)) }));
  const folders = all.filter((each) => statSync(each.source).isDirectory());
  const overlaid = hasOverlays ? folders : [];
  if (source === top) for (const path of paths) breakHardLinks(top, path);
  else {
    if (hasOverlays) await packages.link(source, top);
    for (const each of all) {
      if (overlaid.includes(each)) mkdirSync(join(top, each.path), { recursive: true });
      else await copy(each.source, join(top, each.path));
    }
  }
  const outside = folders.flatMap(({ path }, at) =>
    correctLinks(provision, path, hasOverlays ? layerOf(slot, LINKS, at) : join(top, path)),
  );
  const provided = { paths, overlaid, caches: packages.caches, outside: [...new Set(outside)] };
  return { ...provided, stamp: stampOfUnprotected(top, provided) };
}

export function stampOfUnprotected(top: string, provided: Omit<Provided, "stamp">): string {
  return stampOfAll(top, unprotected(provided), provided.caches);
}

function unprotected({ paths, overlaid }: Omit<Provided, "stamp">): string[] {
  return paths.filter((path) => !overlaid.some((each) => each.path === path));
}

/** A package manager may give all projects hard links to one file, so a write in the side would reach the user's. */
function breakHardLinks(top: string, start: string): void {
  walk(top, start, (path, stats) => {
    if (!stats.isFile() || stats.nlink === 1) return true;
    const [file, draft] = [encodeName(join(top, path)), `${top}.draft`];
    copyFileSync(file, draft, constants.COPYFILE_FICLONE);
    renameSync(draft, file);
    return true;
  });
}

/**
 * A side is seen at two paths. So a link within the repository must be relative, and one that leaves it absolute.
 * Writes those that are not into `target`, and gives the places outside.
 */
function correctLinks({ source, packages }: Provision, path: string, target: string): string[] {
  const folder = join(source, path);
  const real = realPathOf(folder);
  mkdirSync(target, { recursive: true });
  return packages.linksIn(folder).flatMap((link) => {
    const [end, text] = [realPathOf(link), readlinkSync(link)];
    const inTree = isAmong(end, [real]) ? join(folder, relative(real, end)) : end;
    const isInside = isAmong(inTree, [source]);
    const corrected = isInside ? relative(dirname(link), inTree) : end;
    if (corrected !== text && (!isInside || isAbsolute(text) || real !== folder)) {
      const place = join(target, relative(folder, link));
      mkdirSync(dirname(place), { recursive: true });
      rmSync(place, { force: true });
      symlinkSync(corrected, place);
    }
    return isInside ? [] : [end, ...packages.foldersAbove(end)];
  });
}

/** Never hard links, through which a write would reach the user's file. */
async function copy(from: string, to: string): Promise<void> {
  const cp = (...flags: string[]): Promise<string | undefined> =>
    new Promise((resolve) =>
      execFile("cp", [...flags, from, to], (error, _, stderr) => resolve(error ? stderr || error.message : undefined)),
    );
  mkdirSync(dirname(to), { recursive: true });
  if ((await cp("-RPp", process.platform === "darwin" ? "-c" : "--reflink=auto")) === undefined) return;
  removeScratch(to);
  const complaint = await cp("-RPp");
  if (complaint === undefined) return;
  const cause = `${from} could not be copied: ${complaint.trim().split("\n")[0]}`;
  throw new Refusal("@scratch", forOperator(cause, "make it readable, or point TMPDIR at a folder with more room"));
}

/** What `overlaysOf` does for caches, where there is no overlay. */
export function removeCaches(top: string, provided: Provided): void {
  for (const path of unprotected(provided)) {
    if (!lstatSync(join(top, path), { throwIfNoEntry: false })?.isDirectory()) continue;
    for (const name of provided.caches) removeScratch(join(top, path, name));
  }
}
