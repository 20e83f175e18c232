import { fstatSync, lstatSync, readdirSync, type Stats } from "node:fs";
import { BLOBS, OPERATOR_FILES } from "../model/paths.js";
import { encodeName } from "../util/file-names.js";
import { ifPresent } from "../util/files.js";

const NO_FILE = ["absent", "folder", "unreadable"] as const;

/** Changes whenever the file is written, even with the same bytes. The change time cannot be set back. */
export function stampOf(path: string): string {
  const stats = statsOf(path);
  return typeof stats === "string" ? stats : `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
}

/** What `stampOf` tells, as numbers: for the tracked files of a large repository, strings would take twice as long. */
export class TrackedStamps {
  readonly #numbers: Float64Array;
  #set: Set<string> | undefined;

  constructor(
    top: string,
    readonly paths: readonly string[],
  ) {
    this.#numbers = new Float64Array(paths.length * 3);
    let at = 0;
    for (const path of paths) {
      const stats = statsOf(`${top}/${path}`);
      const isFile = typeof stats !== "string";
      this.#numbers[at++] = isFile ? stats.ino : -1;
      this.#numbers[at++] = isFile ? stats.size : -1;
      this.#numbers[at++] = isFile ? stats.ctimeMs : NO_FILE.indexOf(stats);
    }
  }

  has(path: string): boolean {
    this.#set ??= new Set(this.paths);
    return this.#set.has(path);
  }

  /** `earlier` must be of the same paths. */
  changedSince(earlier: TrackedStamps): string[] {
    const [now, then] = [this.#numbers, earlier.#numbers];
    if (Buffer.from(now.buffer).equals(Buffer.from(then.buffer))) return [];
    return this.paths.filter((_, file) => [0, 1, 2].some((at) => now[file * 3 + at] !== then[file * 3 + at]));
  }
}

function statsOf(path: string): Stats | (typeof NO_FILE)[number] {
  try {
    const stats = lstatSync(encodeName(path), { throwIfNoEntry: false });
    return stats?.isDirectory() ? "folder" : (stats ?? "absent");
  } catch {
    return "unreadable";
  }
}

/** The manifest, baseline and journal, whether or not git sees them, by path from the project root. */
export function operatorFiles(root: string): string[] {
  const blobs = (ifPresent(() => readdirSync(`${root}/${BLOBS}`)) ?? []).map((name) => `${BLOBS}/${name}`);
  return [...OPERATOR_FILES, ...blobs];
}

/** Whether vise's own stdout or stderr is redirected to this file. */
export function isOwnOutput(path: string): boolean {
  const file = ifPresent(() => lstatSync(encodeName(path)));
  if (!file?.isFile()) return false;
  return [1, 2].map((descriptor) => fstatSync(descriptor)).some(({ dev, ino }) => dev === file.dev && ino === file.ino);
}
