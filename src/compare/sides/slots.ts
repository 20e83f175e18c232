// The folders in which sides are kept from one run to the next. A side is changed in place, so a run holds its slot.

import { randomUUID } from "node:crypto";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { forOperator, Refusal } from "../../model/failure.js";
import { startTimeOf } from "../../process/process-table.js";
import { removeScratch } from "../../process/scratch.js";
import { ifPresent } from "../../util/files.js";
import { digestOf } from "../../util/hash.js";

const HOUR_MS = 3600 * 1000;
const KEPT_MS = 24 * HOUR_MS;
/** Beyond these, only sides from the last hour stay. */
const MOST_KEPT = 12;
const LOCK = /^(?<slot>[^.]+)\.(?<pid>\d+)\.(?<start>\w+)\.[\w-]+\.lock$/;

export interface Slot {
  readonly folder: string;
  release(): void;
}

/** The first slot for this key that no other run holds. */
export function takeSlot(key: unknown): Slot {
  const cache = cacheFolder();
  for (let number = 0; ; number++) {
    const name = `${digestOf(key)}-${number}`;
    const release = lock(cache, name);
    if (!release) continue;
    const folder = join(cache, name);
    if (!existsSync(folder)) prune(cache);
    mkdirSync(folder, { recursive: true });
    utimesSync(folder, new Date(), new Date());
    return { folder, release };
  }
}

/** Each run announces itself before it looks for others, so two can both give way but never both go on. */
function lock(cache: string, slot: string): (() => void) | undefined {
  const own = `${slot}.${process.pid}.${startOf(process.pid)}.${randomUUID()}.lock`;
  const remove = (name: string): void => rmSync(join(cache, name), { force: true });
  writeFileSync(join(cache, own), "");
  for (const name of readdirSync(cache)) {
    const holder = LOCK.exec(name)?.groups;
    if (name === own || holder?.slot !== slot) continue;
    if (holder.start === startOf(Number(holder.pid))) return void remove(own);
    remove(name);
  }
  return () => remove(own);
}

/** A later process may have the pid of one that was killed. */
function startOf(pid: number): string {
  return digestOf([startTimeOf(pid)]);
}

function cacheFolder(): string {
  const { uid } = userInfo();
  const folder = join(realpathSync(tmpdir()), `vise-fuzz-${uid}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (lstatSync(folder).uid === uid) return folder;
  throw new Refusal(
    "@scratch",
    forOperator(`${folder} belongs to another user`, "remove it, or point TMPDIR at another folder"),
  );
}

function prune(cache: string): void {
  const slots = readdirSync(cache)
    .filter((name) => !LOCK.test(name))
    .map((name) => ({ name, age: Date.now() - (ifPresent(() => lstatSync(join(cache, name)).mtimeMs) ?? 0) }))
    .sort((a, b) => a.age - b.age);
  for (const [rank, { name, age }] of slots.entries()) {
    const release = age > (rank < MOST_KEPT ? KEPT_MS : HOUR_MS) && lock(cache, name);
    if (!release) continue;
    removeScratch(join(cache, name));
    release();
  }
}
