import { statSync } from "node:fs";
import { join, posix } from "node:path";
import { CloneView } from "../git/clone-view.js";
import { Refusal, repairable } from "../model/failure.js";
import { canonical, isOwnState } from "../model/paths.js";
import { CURRENT_RULES, type RulesVersion } from "../model/rules.js";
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

  /** The regular files that a path, folder or glob names, sorted. Rules 1 also take in all that git ignores. */
  matching(pattern: string, rules: RulesVersion = CURRENT_RULES, listed?: Listed): string[] {
    const found = this.readable(pattern, rules, listed);
    this.#refuseUnread(pattern, rules, found);
    return found;
  }

  /** As `matching`, but it passes over a folder that cannot be read, as the entries of rules 1 were promised. */
  readable(pattern: string, rules: RulesVersion, listed?: Listed): string[] {
    const { files } = this.#onDisk(pattern, rules);
    const path = canonical(pattern);
    return rules === 1 || files[0] === path ? files : withoutStrays(files, this.#clone, listed, path);
  }

  /** A folder that git ignores, such as a database's, hides nothing from a search that takes no ignored file. */
  #refuseUnread(pattern: string, rules: RulesVersion, found: readonly string[]): void {
    const { unread } = this.#onDisk(pattern, rules);
    if (unread.length === 0) return;
    const takesIgnored = found.length === 0 || !found.every((path) => this.#clone.has(path));
    const hiding = unread.find(({ path }) => takesIgnored || !this.#clone.ignores(path));
    if (!hiding) return;
    const cause = `"${pattern}" may match files in ${hiding.path}, which cannot be read: ${messageOf(hiding.error)}`;
    throw new Refusal("@disk", repairable(cause, "make it readable, or ask the operator to narrow the pattern"));
  }

  #onDisk(pattern: string, rules: RulesVersion): Matches {
    const key = `${rules} ${pattern}`;
    const matches = this.#matches.get(key) ?? this.#find(canonical(pattern), rules);
    this.#matches.set(key, matches);
    return matches;
  }

  /**
   * The files that each become a probe. While one of them is recorded under rules 1, a file that those rules miss is
   * a case only if it is recorded too.
   */
  cases(pattern: string, recordedUnder: (path: string) => RulesVersion | undefined): string[] {
    const { files: all, unread } = this.#onDisk(pattern, CURRENT_RULES);
    const recorded = all.filter((path) => recordedUnder(path) !== undefined);
    if (recorded.length === all.length && unread.length === 0) return all;
    if (!recorded.some((path) => recordedUnder(path) === 1)) {
      return this.matching(pattern, CURRENT_RULES, recorded.length > 0 ? new Set(recorded) : undefined);
    }
    return sorted(new Set([...recorded, ...this.matching(pattern, 1)]));
  }

  hashOf(path: string): string {
    const hash = this.#hashes.get(path) ?? hashFile(encodeName(join(this.root, path)));
    this.#hashes.set(path, hash);
    return hash;
  }

  #find(path: string, rules: RulesVersion): Matches {
    const stats = ifPresent(() => statSync(encodeName(join(this.root, path))));
    if (stats && !stats.isDirectory()) return { files: stats.isFile() ? [path] : [], unread: [] };
    const [folder, glob] = stats ? [path, "**"] : [".", path];
    const ignore = this.reach.packages || path.includes("node_modules") ? [] : ["**/node_modules/**"];
    const { files, unread } = globFiles(glob, join(this.root, folder), ignore, rules);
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
