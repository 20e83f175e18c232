import { randomUUID } from "node:crypto";
import {
  closeSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { RUN_LOCK, STATE, TMP } from "../model/paths.js";
import { hasReader, makeFifos, openReader } from "../process/fifo.js";
import { errorCode, ifPresent } from "../util/files.js";

/*
 * The lock is a folder that holds one named pipe, which its holder keeps open.
 *
 * - Taking it is a rename onto the lock's path, which succeeds only where there is nothing or an empty folder.
 * - The kernel closes the pipe when the holder dies, and not while it is suspended, so no timer is involved.
 * - A dead holder's pipe is removed by its unique name, so two waiters can never remove a live holder's.
 */

const POLL_MS = 40;
const CLAIM = "claim-";

export interface RunLock {
  release(): void;
}

export async function takeRunLock(root: string, onWait: () => void, signal?: AbortSignal): Promise<RunLock> {
  const path = join(root, RUN_LOCK);
  for (let waited = false; ; ) {
    signal?.throwIfAborted();
    if (isHeld(path)) {
      if (!waited) onWait();
      waited = true;
      await sleep(POLL_MS);
      continue;
    }
    const lock = tryToTake(root, path);
    if (lock) return lock;
  }
}

/** Clears away whatever a dead holder left. */
function isHeld(path: string): boolean {
  const stats = ifPresent(() => lstatSync(path));
  if (!stats) return false;
  if (!stats.isDirectory()) {
    unlessRaced(() => unlinkSync(path), ["ENOENT", "EISDIR"]);
    return false;
  }
  for (const pipe of pipesIn(path)) {
    if (hasHolder(pipe)) return true;
    rmSync(pipe, { force: true, recursive: true });
  }
  return false;
}

/** Only looks. */
export function isRunLocked(root: string): boolean {
  return pipesIn(join(root, RUN_LOCK)).some(hasHolder);
}

function pipesIn(lock: string): string[] {
  return (ifPresent(() => readdirSync(lock)) ?? []).map((name) => join(lock, name));
}

function hasHolder(pipe: string): boolean {
  return ifPresent(() => lstatSync(pipe))?.isFIFO() === true && hasReader(pipe);
}

function tryToTake(root: string, path: string): RunLock | undefined {
  const name = `${process.pid}-${randomUUID()}`;
  const claim = join(root, TMP, CLAIM + name);
  // One level at a time: a recursive mkdir reports a read-only disk as a missing file.
  for (const folder of [join(root, STATE), join(root, TMP), claim]) unlessRaced(() => mkdirSync(folder), ["EEXIST"]);
  let pipe: number | undefined;
  try {
    const ignore = join(root, TMP, ".gitignore");
    if (!ifPresent(() => lstatSync(ignore))?.size) writeFileSync(ignore, "*\n");
    makeFifos([join(claim, name)]);
    pipe = openReader(join(claim, name));
    renameSync(claim, path);
  } catch (error) {
    if (pipe !== undefined) closeSync(pipe);
    // Another process took the lock first. It may even have swept away this claim, or only its pipe so far.
    const lost = !existsSync(claim) || ["ENOTEMPTY", "EEXIST", "ENOTDIR", "ENOENT"].includes(errorCode(error) ?? "");
    rmSync(claim, { force: true, recursive: true });
    if (lost) return undefined;
    throw error;
  }
  const held = pipe;
  // A claim that was swept half-way arrives empty, and an empty folder locks nothing.
  if (!existsSync(join(path, name))) return void closeSync(held);
  return {
    release() {
      closeSync(held);
      ifPresent(() => unlinkSync(join(path, name)));
      unlessRaced(() => rmdirSync(path), ["ENOENT", "ENOTEMPTY", "EEXIST"]);
    },
  };
}

function unlessRaced(operation: () => void, raceCodes: readonly string[]): void {
  try {
    operation();
  } catch (error) {
    if (!raceCodes.includes(errorCode(error) ?? "")) throw error;
  }
}

/** Removes the drafts and claims that killed runs left. Only the lock's holder may call this. */
export function sweepDrafts(root: string): void {
  for (const name of readdirSync(join(root, TMP))) {
    if (name === ".gitignore") continue;
    // A rival may be filling its claim at this moment. It will find the lock taken and remove the claim itself.
    unlessRaced(() => rmSync(join(root, TMP, name), { force: true, recursive: true }), ["ENOTEMPTY"]);
  }
}
