import { statSync } from "node:fs";
import { join, posix } from "node:path";
import { canonical, isOwnState } from "../model/paths.js";
import { sorted } from "../text/order.js";
import { hashFile, ifPresent } from "../util/files.js";

/** Finds and hashes a project's input files, each once however many probes name it. */
export class Inputs {
  readonly #matches = new Map<string, string[]>();
  readonly #hashes = new Map<string, string>();

  /** `artifacts` come and go with each run, so no folder or glob takes them in. */
  constructor(
    readonly root: string,
    readonly artifacts: ReadonlySet<string>,
    /** Whether a wildcard may lead into node_modules. */
    readonly reach = { packages: true },
  ) {}

  /** The regular files that a path, folder or glob names, sorted. */
  matching(pattern: string): string[] {
    const matches = this.#matches.get(pattern) ?? this.#find(canonical(pattern));
    this.#matches.set(pattern, matches);
    return matches;
  }

  hashOf(path: string): string {
    const hash = this.#hashes.get(path) ?? hashFile(join(this.root, path));
    this.#hashes.set(path, hash);
    return hash;
  }

  #find(path: string): string[] {
    const stats = ifPresent(() => statSync(join(this.root, path)));
    if (stats && !stats.isDirectory()) return stats.isFile() ? [path] : [];
    const [folder, glob] = stats ? [path, "**"] : [".", path];
    // Loaded here because most gates name no glob.
    const { globSync }: typeof import("tinyglobby") = require("tinyglobby");
    const ignore = this.reach.packages || path.includes("node_modules") ? [] : ["**/node_modules/**"];
    const found = globSync(glob, { cwd: join(this.root, folder), expandDirectories: false, ignore });
    return sorted(found.map((file) => posix.join(folder, file))).filter(
      (file) => !isOwnState(file) && !this.artifacts.has(file) && !file.startsWith("../"),
    );
  }
}
