import { statSync } from "node:fs";
import { join, posix } from "node:path";
import { CloneView } from "../git/clone-view.js";
import { Refusal, repairable } from "../model/failure.js";
import { canonical, isOwnState } from "../model/paths.js";
import { sorted } from "../text/order.js";
import { encodeName } from "../util/file-names.js";
import { hashFile, ifPresent, messageOf } from "../util/files.js";
import { globFiles, type Matches } from "./glob.js";
import { type Listed, withoutStrays } from "./strays.js";

/** Finds and hashes a project's input files, each once however many probes name it. */
export class Inputs {
  readonly #matches = new Map<string, Matches>();
  readonly #hashes = new Map<string, string>();
  readonly #clone: CloneView;

  /** `artifacts` come and go with each run, so no folder or glob takes them in. */
  constructor(
    readonly root: string,
    readonly artifacts: ReadonlySet<string>,
    /** Whether a wildcard may lead into node_modules. */
    readonly reach = { packages: true },
  ) {
    this.#clone = new CloneView(root);
  }

  /** The regular files that a path, folder or glob names, sorted. */
  matching(pattern: string, listed?: Listed): string[] {
    const { files } = this.#onDisk(pattern);
    const path = canonical(pattern);
    const found = files[0] === path ? files : withoutStrays(files, this.#clone, listed, path);
    this.#refuseUnread(pattern, found);
    return found;
  }

  /** A folder that git ignores, such as a database's, hides nothing from a search that takes no ignored file. */
  #refuseUnread(pattern: string, found: readonly string[]): void {
    const { unread } = this.#onDisk(pattern);
    if (unread.length === 0) return;
    const takesIgnored = found.length === 0 || !found.every((path) => this.#clone.has(path));
    const hiding = unread.find(({ path }) => takesIgnored || !this.#clone.ignores(path));
    if (!hiding) return;
    const cause = `"${pattern}" may match files in ${hiding.path}, which cannot be read: ${messageOf(hiding.error)}`;
    throw new Refusal("@disk", repairable(cause, "make it readable, or ask the operator to narrow the pattern"));
  }

  #onDisk(pattern: string): Matches {
    const matches = this.#matches.get(pattern) ?? this.#find(canonical(pattern));
    this.#matches.set(pattern, matches);
    return matches;
  }

  /** The files that each become a probe. */
  cases(pattern: string, isRecorded: (path: string) => boolean): string[] {
    const recorded = this.#onDisk(pattern).files.filter(isRecorded);
    return this.matching(pattern, recorded.length > 0 ? new Set(recorded) : undefined);
  }

  hashOf(path: string): string {
    const hash = this.#hashes.get(path) ?? hashFile(encodeName(join(this.root, path)));
    this.#hashes.set(path, hash);
    return hash;
  }

  #find(path: string): Matches {
    const stats = ifPresent(() => statSync(encodeName(join(this.root, path))));
    if (stats && !stats.isDirectory()) return { files: stats.isFile() ? [path] : [], unread: [] };
    const [folder, glob] = stats ? [path, "**"] : [".", path];
    const ignore = this.reach.packages || path.includes("node_modules") ? [] : ["**/node_modules/**"];
    const { files, unread } = globFiles(glob, join(this.root, folder), ignore);
    const isInput = (file: string): boolean =>
      !isOwnState(file) && !this.artifacts.has(file) && !file.startsWith("../");
    return {
      files: sorted(files.map((file) => posix.join(folder, file))).filter(isInput),
      unread: unread
        .map(({ path, error }) => ({ path: posix.join(folder, path), error }))
        .filter(({ path }) => isInput(path)),
    };
  }
}
