import { delimiter, isAbsolute, join } from "node:path";
import { callerEnvironment } from "../../git/git.js";
import { isAmong } from "../../model/paths.js";
import { realPathOf } from "../../util/files.js";
import { withoutKeys } from "../secrets.js";

type Variables = Record<string, string>;

/**
 * What programs in the worktree learn of the caller's surroundings. Nothing in it points into the user's checkout, or
 * they would run and judge the original source.
 */
export class LoopEnvironment {
  readonly #variables: Variables = {};

  /** `packages` are the worktree's folders that may hold node_modules. `fallback` is searched last. */
  constructor(checkout: string, packages: readonly string[], fallback: string) {
    const leadsBack = (path: string): boolean => isAbsolute(path) && isAmong(realPathOf(path), [checkout]);
    for (const [name, value = ""] of Object.entries(callerEnvironment())) {
      const isPathList = name.endsWith("PATH");
      const kept = isPathList ? value.split(delimiter).filter((entry) => !leadsBack(entry)) : [value];
      if (isPathList || name === "HOME" || !leadsBack(value)) this.#variables[name] = kept.join(delimiter);
    }
    const binaries = new Set(packages.map((folder) => join(folder, "node_modules/.bin")));
    this.#variables.PATH = [...binaries, this.#variables.PATH || "/usr/bin:/bin", fallback].join(delimiter);
  }

  /** For an agent's CLI, which needs its keys and settings. */
  get whole(): Variables {
    return this.#variables;
  }

  /** For the package manager, which needs its registry and proxy. */
  get keyless(): Variables {
    return withoutKeys(this.#variables);
  }

  /** For checks and the built-in agent's shell. */
  only(names: readonly string[]): Variables {
    const wanted = ["PATH", "HOME", ...names];
    return { ...Object.fromEntries(Object.entries(this.keyless).filter(([name]) => wanted.includes(name))), CI: "1" };
  }
}
