import { statSync } from "node:fs";
import { join, posix } from "node:path";
import { CloneView } from "../git/clone-view.js";
import { canonical, isOwnState } from "../model/paths.js";
import { CURRENT_RULES, type RulesVersion } from "../model/rules.js";
import { sorted } from "../text/order.js";
import { encodeName } from "../util/file-names.js";
import { hashFile, ifPresent } from "../util/files.js";
import { globFiles } from "./glob.js";
import { type Listed, withoutStrays } from "./strays.js";

/** Finds and hashes a project's input files, each once however many probes name it. */
export class Inputs {
  readonly #matches = new Map<string, string[]>();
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
    const found = this.#onDisk(pattern, rules);
    const path = canonical(pattern);
    return rules === 1 || found[0] === path ? found : withoutStrays(found, this.#clone, listed, path);
  }

  #onDisk(pattern: string, rules: RulesVersion): string[] {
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
    const all = this.#onDisk(pattern, CURRENT_RULES);
    const recorded = all.filter((path) => recordedUnder(path) !== undefined);
    if (recorded.length === all.length) return all;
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

  #find(path: string, rules: RulesVersion): string[] {
    const stats = ifPresent(() => statSync(encodeName(join(this.root, path))));
    if (stats && !stats.isDirectory()) return stats.isFile() ? [path] : [];
    const [folder, glob] = stats ? [path, "**"] : [".", path];
    const ignore = this.reach.packages || path.includes("node_modules") ? [] : ["**/node_modules/**"];
    const found = globFiles(glob, join(this.root, folder), ignore, rules);
    return sorted(found.map((file) => posix.join(folder, file))).filter(
      (file) => !isOwnState(file) && !this.artifacts.has(file) && !file.startsWith("../"),
    );
  }
}
