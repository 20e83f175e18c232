import { spawnSync } from "node:child_process";
import {
  constants,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmdirSync,
  rmSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isAmong } from "../model/paths.js";
import { allows } from "../util/programs.js";

// A Unix socket's path may have about 100 bytes, and probes make sockets in their TMPDIR.
const SHORT = 40;
const PRIVATE = 0o700;

/** One command's temporary folder. It is outside the repository, where git run inside it cannot reach the user's work. */
export class Scratch {
  readonly path: string;
  readonly #spares: string[] = [];
  #made = 0;

  constructor(repository: string) {
    const usable = [tmpdir(), "/tmp", "/var/tmp"]
      .filter((folder) => allows(folder, constants.W_OK))
      .map((folder) => realpathSync.native(folder))
      .filter((folder) => !isAmong(folder, [repository]));
    const parent = usable.find((folder) => folder.length <= SHORT) ?? usable[0] ?? "/tmp";
    this.path = mkdtempSync(join(parent, "vise-"));
  }

  /** Never the same twice, so that recording notices output that holds it, and always the same length. */
  freshPath(): string {
    return `${this.path}/${(this.#made++).toString(36).padStart(5, "0")}`;
  }

  freshFolder(): string {
    const spare = this.#spares.pop();
    if (spare) return spare;
    const path = this.freshPath();
    mkdirSync(path, PRIVATE);
    return path;
  }

  /** Removing a folder can cost more than a small probe does, so an untouched one is renamed and used again. */
  discard(path: string): void {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    const untouched = stats?.isDirectory() && (stats.mode & 0o7777) === PRIVATE && readdirSync(path).length === 0;
    if (!untouched) return void removeScratch(path);
    const spare = this.freshPath();
    renameSync(path, spare);
    this.#spares.push(spare);
  }

  /** Most runs leave only empty folders, and a recursive removal costs a small gate more than a millisecond. */
  remove(): void {
    try {
      for (const folder of [...this.#spares.splice(0), this.path]) rmdirSync(folder);
    } catch {
      removeScratch(this.path);
    }
  }
}

export function isScratchPath(path: string): boolean {
  return /^\/(.*\/)?vise-[A-Za-z0-9]{6}$/.test(path);
}

/** Removes a scratch folder as far as it can. What an escaped process still writes there is not worth a verdict. */
export function removeScratch(path: string): void {
  const remove = (): boolean => {
    try {
      rmSync(path, { recursive: true, force: true });
      return true;
    } catch {
      return false;
    }
  };
  if (remove()) return;
  // Tools such as Go leave read-only folders.
  spawnSync("chmod", ["-R", "u+rwx", path]);
  remove();
}
