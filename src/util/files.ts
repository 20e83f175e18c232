import {
  closeSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { finishHash, startHash } from "./hash.js";
import { allows } from "./programs.js";

export const KIB = 1024;
export const MIB = 1024 * KIB;

/** Linux gives up on a chain of links here too. */
const MOST_HOPS = 40;

/** In Vitest's vm pools, Node's errors are no instances of the `Error` that this code sees. */
export function errorCode(error: unknown): string | undefined {
  return typeof error === "object" && error !== null && "code" in error ? String(error.code) : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The result of a file operation, or undefined where there is no such file. */
export function ifPresent<Value>(operation: () => Value): Value | undefined {
  try {
    return operation();
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/** Resolves links, also on the way to a file that does not exist yet. */
export function realPathOf(path: string, hops = 0): string {
  try {
    return realpathSync.native(path);
  } catch {
    const entry = join(realPathOf(dirname(path)), basename(path));
    const target = hops < MOST_HOPS && linkTarget(entry);
    return target ? realPathOf(resolve(dirname(entry), target), hops + 1) : entry;
  }
}

/** Follows the links on the way to a name, but not the name's own. */
export function entryAt(...parts: string[]): string {
  const path = resolve(...parts);
  return join(realPathOf(dirname(path)), basename(path));
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

/** Whether a file can be written here, once its folders are made. */
export function isWritableFile(path: string): boolean {
  let nearest = path;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  return statSync(nearest).isDirectory() === (nearest !== path) && allows(nearest, constants.W_OK);
}

export function writeWithFolders(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** Reads a whole file, unless it is absent. It throws before reading one that is past the limit. */
export function readBounded(path: string, limit: number): Buffer | undefined {
  // A link that leads nowhere is a broken file, not an absent one.
  if (!ifPresent(() => lstatSync(path))) return undefined;
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error("it is not a regular file");
  if (stats.size > limit)
    throw new Error(`it is over the limit of ${limit < MIB ? `${limit} bytes` : `${limit / MIB} MiB`}`);
  return readFileSync(path);
}

const chunk = Buffer.allocUnsafe(256 * KIB);

/** Feeds a file of any size to `take`, which must copy what it keeps. */
export function streamFile(path: string | Buffer, take: (bytes: Buffer) => void, start?: number): void {
  const file = openSync(path, "r");
  let position = start ?? null;
  try {
    for (;;) {
      const size = readSync(file, chunk, 0, chunk.length, position);
      if (size === 0) return;
      if (position !== null) position += size;
      take(chunk.subarray(0, size));
    }
  } finally {
    closeSync(file);
  }
}

export function hashFile(path: string | Buffer): string {
  const hash = startHash();
  streamFile(path, (bytes) => hash.update(bytes));
  return finishHash(hash);
}
