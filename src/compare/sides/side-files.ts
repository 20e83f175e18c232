// The files of a side, which can be put back as they were at any earlier time.

import {
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  lstatSync,
  lutimesSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  type Stats,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { plainlyIn } from "../../git/checkouts/disposable.js";
import { git } from "../../git/git.js";
import { encodeName } from "../../util/file-names.js";
import { hashFile } from "../../util/files.js";
import { hexOf } from "../../util/hash.js";
import { stampFrom, unlockFolder, walk } from "./walk.js";

/** Every file and folder was last changed at the start of 2020, since servers send that time. */
const FIXED_SECONDS = Date.UTC(2020, 0) / 1000;
const COMMITTED = "committed";

/** What a path holds: what the commit has there, a folder and its mode, a link and its target, or a saved file. */
type Content = typeof COMMITTED | `folder ${number}` | `link ${string}` | `file ${number} ${string}`;

/** By the path from the top level. A folder comes before its entries. */
export type Snapshot = ReadonlyMap<string, Content>;

/** What each path held when it had this stamp. It stays true whatever happens to the files, so a kill does no harm. */
export type Known = Map<string, [stamp: string, content: Content]>;

export class SideFiles {
  /** The paths of installed packages, which are left alone. */
  skipped: ReadonlySet<string> = new Set();
  readonly top: string;
  /** A copy of git's index of the commit, where no command can change it. */
  readonly index: string;
  readonly #saved: string;

  constructor(
    slot: string,
    readonly known: Known = new Map(),
  ) {
    this.top = join(slot, "tree");
    this.index = join(slot, "index");
    this.#saved = join(slot, "saved");
    mkdirSync(this.#saved, { recursive: true });
  }

  /** Pins the times, and saves what git could not bring back. `committed` names files that git has just written. */
  snapshot(committed?: ReadonlySet<string>): Snapshot {
    const snapshot = new Map<string, Content>();
    this.#scan((path, stats, known) => {
      const content = known ?? (committed?.has(path) && !stats.isDirectory() ? COMMITTED : this.#save(path, stats));
      if (content && !known) this.#pin(path, content);
      if (content) snapshot.set(path, content);
      return true;
    });
    return snapshot;
  }

  async restore(snapshot: Snapshot): Promise<void> {
    const right = new Set<string>();
    const unwanted: string[] = [];
    this.#scan((path, stats, known) => {
      const wanted = snapshot.get(path);
      if (known && known === wanted) right.add(path);
      else if (!(stats.isDirectory() && wanted?.startsWith("folder"))) unwanted.push(path);
      return true;
    });
    for (const path of unwanted.toReversed()) {
      rmSync(this.#place(path), { recursive: true, force: true });
      this.known.delete(path);
    }
    const wrong = right.size === snapshot.size ? [] : [...snapshot].filter(([path]) => !right.has(path));
    for (const [path, content] of wrong) this.#make(path, content);
    // Only now is .git as vise made it, so that git obeys no setting that a command wrote.
    const fromGit = wrong.flatMap(([path, content]) => (content === COMMITTED ? `${path}\0` : []));
    if (fromGit.length > 0) {
      const options = { ...plainlyIn(this.top), index: this.index, input: fromGit.join("") };
      await git(options, "checkout-index", "--force", "-z", "--stdin");
    }
    for (const [path, content] of wrong) this.#pin(path, content);
    for (const folder of new Set([...unwanted, ...wrong.map(([path]) => path)].map(folderOf))) {
      const content = snapshot.get(folder);
      if (content?.startsWith("folder")) this.#pin(folder, content);
    }
  }

  /** Undefined removes a file. A link is replaced and never followed, since it may lead out of the side. */
  write(path: string, data: string | Buffer | undefined): void {
    const names = path.split("/");
    if (names.some((name) => name === "" || name === "..")) throw new Error(`${path} is no path in a side`);
    const folders = names.map((_, at) => names.slice(0, at).join("/"));
    for (const folder of folders) {
      if (this.#stats(folder)?.isDirectory()) continue;
      if (data === undefined) return;
      rmSync(this.#place(folder), { force: true });
      mkdirSync(this.#place(folder));
    }
    const before = this.#stats(path);
    rmSync(this.#place(path), { recursive: true, force: true });
    if (data !== undefined) writeFileSync(this.#place(path), data, before?.isFile() ? { mode: before.mode } : {});
    for (const each of data === undefined ? folders : [...folders, path])
      lutimesSync(this.#place(each), FIXED_SECONDS, FIXED_SECONDS);
  }

  /** Gives these files the present time, for a build that goes by times. The next snapshot pins them again. */
  touch(paths: readonly string[]): void {
    for (const path of paths) lutimesSync(this.#place(path), new Date(), new Date());
  }

  /** Removes the saved copies that none of these needs. */
  keepOnly(contents: Iterable<string | null>): void {
    const needed = new Set([...contents].map((content) => content?.split(" ")[2]));
    for (const name of readdirSync(this.#saved)) if (!needed.has(name)) rmSync(join(this.#saved, name));
    for (const [path, [, content]] of this.known)
      if (content.startsWith("file") && !needed.has(content.split(" ")[2])) this.known.delete(path);
  }

  #scan(visit: (path: string, stats: Stats, known: Content | undefined) => boolean): void {
    walk(this.top, "", (path, stats) => {
      if (this.skipped.has(path)) return false;
      if (stats.isDirectory()) unlockFolder(this.#place(path), stats);
      const [stamp, content] = this.known.get(path) ?? [];
      return visit(path, stats, stamp === stampFrom(stats) ? content : undefined);
    });
  }

  /** A socket or a pipe cannot be saved. */
  #save(path: string, stats: Stats): Content | undefined {
    const [place, mode] = [this.#place(path), stats.mode & 0o7777];
    if (stats.isDirectory()) return `folder ${mode}`;
    if (stats.isSymbolicLink()) return `link ${readlinkSync(place)}`;
    if (!stats.isFile()) return undefined;
    const name = hexOf(hashFile(place));
    if (!existsSync(join(this.#saved, name))) {
      copyFileSync(place, join(this.#saved, "draft"), constants.COPYFILE_FICLONE);
      renameSync(join(this.#saved, "draft"), join(this.#saved, name));
    }
    return `file ${mode} ${name}`;
  }

  #make(path: string, content: Content): void {
    const place = this.#place(path);
    const [kind, mode, name = ""] = content.split(" ");
    if (kind === "link") symlinkSync(content.slice("link ".length), place);
    if (kind === "folder") mkdirSync(place, { recursive: true });
    if (kind === "file") copyFileSync(join(this.#saved, name), place, constants.COPYFILE_FICLONE);
    if (kind === "file") chmodSync(place, Number(mode));
  }

  #pin(path: string, content: Content): void {
    const place = this.#place(path);
    if (content.startsWith("folder")) chmodSync(place, Number(content.split(" ")[1]));
    lutimesSync(place, FIXED_SECONDS, FIXED_SECONDS);
    this.known.set(path, [stampFrom(lstatSync(place)), content]);
  }

  #stats(path: string): Stats | undefined {
    return lstatSync(this.#place(path), { throwIfNoEntry: false });
  }

  #place(path: string): string | Buffer {
    return encodeName(`${this.top}/${path}`);
  }
}

function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** How a snapshot differs from another. Null stands for a path that is gone. */
export type Delta = [path: string, content: Content | null][];

export function deltaOf(base: Snapshot, snapshot: Snapshot): Delta {
  const delta: Delta = [];
  for (const [path, content] of snapshot) if (base.get(path) !== content) delta.push([path, content]);
  for (const path of base.keys()) if (!snapshot.has(path)) delta.push([path, null]);
  return delta.sort(([a], [b]) => (a < b ? -1 : 1));
}

export function withDelta(base: Snapshot, delta: Delta): Snapshot {
  const snapshot = new Map(base);
  for (const [path, content] of delta) {
    if (content === null) snapshot.delete(path);
    else snapshot.set(path, content);
  }
  return snapshot;
}
