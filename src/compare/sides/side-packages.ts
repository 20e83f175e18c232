// The packages of a side. Overlays keep them as they are, whoever installed them. Without overlays they are the side's
// own copy, which is made again once something has changed it.

import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readlinkSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { forOperator, Refusal } from "../../model/failure.js";
import { isAmong } from "../../model/paths.js";
import { removeScratch } from "../../process/scratch.js";
import { ifPresent, realPathOf } from "../../util/files.js";
import type { Packages } from "./packages.js";
import type { Overlay } from "./sandbox.js";
import { stampOfAll } from "./walk.js";

/** The lowest layer, with the links that had to be corrected. */
const LINKS = "links";

/** It is kept with the side, as JSON. Paths are from the top level. */
export interface Provided {
  paths: string[];
  /** Those that are overlaid, each with the real folder that holds the packages. */
  overlaid: { path: string; source: string }[];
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
  if (source !== top) {
    if (hasOverlays) await packages.link(source, top);
    for (const each of all) {
      if (overlaid.includes(each)) mkdirSync(join(top, each.path), { recursive: true });
      else await copy(each.source, join(top, each.path));
    }
  }
  const outside = folders.flatMap(({ path }, at) =>
    correctLinks(provision, path, hasOverlays ? layerOf(slot, LINKS, at) : join(top, path)),
  );
  const provided = { paths, overlaid, outside: [...new Set(outside)] };
  return { ...provided, stamp: stampOfUnprotected(top, provided, packages) };
}

export function stampOfUnprotected(
  top: string,
  { paths, overlaid }: Omit<Provided, "stamp">,
  packages: Packages,
): string {
  const unprotected = paths.filter((path) => !overlaid.some((each) => each.path === path));
  return stampOfAll(top, unprotected, packages.caches);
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

/** The overlays for a command that sees the side at `top`. `layers` are what builds wrote, and a build writes in `upper`. */
export function overlaysOf(
  slot: string,
  provided: Provided,
  top: string,
  layers: readonly string[],
  upper?: string,
): Overlay[] {
  return provided.overlaid.map(({ path, source }, at) => ({
    at: join(top, path),
    layers: [source, ...[LINKS, ...layers].map((name) => layerOf(slot, name, at))],
    upper: upper ? { folder: layerOf(slot, upper, at), work: `${layerOf(slot, upper, at)}.work` } : undefined,
  }));
}

export function newLayer(slot: string, { overlaid }: Provided): string {
  const name = randomUUID().slice(0, 8);
  for (const at of overlaid.keys())
    for (const ending of ["", ".work"]) mkdirSync(layerOf(slot, name, at) + ending, { recursive: true });
  return name;
}

/** Whether a build wrote anything but caches in it. */
export function isLayerUsed(slot: string, { overlaid }: Provided, name: string, { caches }: Packages): boolean {
  return overlaid.some((_, at) => readdirSync(layerOf(slot, name, at)).some((entry) => !caches.includes(entry)));
}

export function keepOnlyLayers(slot: string, kept: readonly string[]): void {
  for (const name of ifPresent(() => readdirSync(join(slot, "layers"))) ?? [])
    if (name !== LINKS && !kept.includes(name)) removeScratch(join(slot, "layers", name));
}

function layerOf(slot: string, name: string, at: number): string {
  return join(slot, "layers", name, String(at));
}
