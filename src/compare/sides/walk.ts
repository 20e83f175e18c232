import { chmodSync, lstatSync, readdirSync, type Stats } from "node:fs";
import { decodeName, encodeName } from "../../util/file-names.js";
import { finishHash, startHash } from "../../util/hash.js";

const OWNER_MAY_ALL = 0o700;

/**
 * Visits `path` under `top` and all that is in it, each folder before its entries. The top itself is "". It follows no
 * link, and enters a folder only if `visit` says so.
 */
export function walk(top: string, path: string, visit: (path: string, stats: Stats) => boolean): void {
  const place = encodeName(`${top}/${path}`);
  const stats = lstatSync(place, { throwIfNoEntry: false });
  if (!stats || !visit(path, stats) || !stats.isDirectory()) return;
  for (const name of namesIn(place)) walk(top, path === "" ? name : `${path}/${name}`, visit);
}

/** Reading names as bytes is slower, and few folders need it. */
function namesIn(folder: string | Buffer): string[] {
  const names = readdirSync(folder);
  return names.some((name) => name.includes("\uFFFD")) ? readdirSync(folder, "buffer").map(decodeName) : names;
}

/** A test may leave a folder that its owner can neither list nor empty. */
export function unlockFolder(place: string | Buffer, stats: Stats): void {
  if (stats.isDirectory() && (stats.mode & OWNER_MAY_ALL) !== OWNER_MAY_ALL)
    chmodSync(place, stats.mode | OWNER_MAY_ALL);
}

/** It changes with every write, since the change time cannot be set back. */
export function stampFrom({ ino, size, mode, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mode} ${mtimeMs} ${ctimeMs}`;
}

/** One stamp for these paths and what is in them down to `depth`, but for the entries directly in them that are `ignored`. */
export function stampOfAll(
  top: string,
  paths: readonly string[],
  ignored: readonly string[],
  depth = Infinity,
): string {
  const hash = startHash();
  for (const start of paths) {
    const left = new Set(ignored.map((name) => `${start}/${name}`));
    const deepest = start.split("/").length + depth;
    walk(top, start, (path, stats) => {
      if (left.has(path)) return false;
      const isEntered = stats.isDirectory() && path.split("/").length < deepest;
      hash.update(`${path}\0${isEntered ? "" : stampFrom(stats)}\0`);
      return isEntered;
    });
  }
  return finishHash(hash);
}
