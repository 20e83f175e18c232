// The layers that lie over a side's packages: one with corrected links, and one for each build that wrote there.

import { randomUUID } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { removeScratch } from "../../process/scratch.js";
import { ifPresent } from "../../util/files.js";
import type { Overlay } from "./sandbox.js";

export const LINKS = "links";

export interface Overlaid {
  /** Each folder of packages, from the top level, with the real folder that holds them. */
  overlaid: { path: string; source: string }[];
  /** The names of the caches in such a folder. */
  caches: readonly string[];
}

/**
 * The overlays for a command that sees the side at `top`. `layers` are what builds wrote, and a build writes in `upper`.
 * No command gets the caches of another: one that goes by times would take any file with the fixed time for unchanged.
 */
export function overlaysOf(
  slot: string,
  { overlaid, caches }: Overlaid,
  top: string,
  layers: readonly string[],
  upper?: string,
): Overlay[] {
  return overlaid.map(({ path, source }, at) => {
    const all = [source, ...[LINKS, ...layers].map((name) => layerOf(slot, name, at))];
    const isThere = (name: string): boolean =>
      all.some((layer) => lstatSync(join(layer, name), { throwIfNoEntry: false })?.isDirectory());
    return {
      at: join(top, path),
      layers: all,
      emptied: caches.filter(isThere).map((name) => join(top, path, name)),
      upper: upper ? { folder: layerOf(slot, upper, at), work: `${layerOf(slot, upper, at)}.work` } : undefined,
    };
  });
}

export function newLayer(slot: string, { overlaid }: Overlaid): string {
  const name = randomUUID().slice(0, 8);
  for (const at of overlaid.keys())
    for (const ending of ["", ".work"]) mkdirSync(layerOf(slot, name, at) + ending, { recursive: true });
  return name;
}

/** Whether a build wrote anything but caches in it. */
export function isLayerUsed(slot: string, { overlaid, caches }: Overlaid, name: string): boolean {
  return overlaid.some((_, at) => readdirSync(layerOf(slot, name, at)).some((entry) => !caches.includes(entry)));
}

export function keepOnlyLayers(slot: string, kept: readonly string[]): void {
  for (const name of ifPresent(() => readdirSync(join(slot, "layers"))) ?? [])
    if (name !== LINKS && !kept.includes(name)) removeScratch(join(slot, "layers", name));
}

export function layerOf(slot: string, name: string, at: number): string {
  return join(slot, "layers", name, String(at));
}
