import { spawnSync } from "node:child_process";
import { constants, mkdirSync, mkdtempSync, realpathSync, rmdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isAmong } from "../layout.js";
import { allows } from "../programs.js";

// A Unix socket's path may have about 100 bytes, and probes make sockets in their TMPDIR.
const SHORT = 40;

/** One command's temporary folder. It is outside the repository, where git run inside it cannot reach the user's work. */
export class Scratch {
  readonly path: string;
  #made = 0;

  constructor(repository: string) {
    const usable = [tmpdir(), "/tmp", "/var/tmp"]
      .filter((folder) => allows(folder, constants.W_OK))
      .map((folder) => realpathSync(folder))
      .filter((folder) => !isAmong(folder, [repository]));
    const parent = usable.find((folder) => folder.length <= SHORT) ?? usable[0] ?? "/tmp";
    this.path = mkdtempSync(join(parent, "vise-"));
  }

  /** Never the same twice, so that recording notices output that holds it, and always the same length. */
  freshPath(): string {
    return `${this.path}/${(this.#made++).toString(36).padStart(5, "0")}`;
  }

  freshFolder(): string {
    const path = this.freshPath();
    mkdirSync(path);
    return path;
  }
}

export function isScratchPath(path: string): boolean {
  return /^\/(.*\/)?vise-[A-Za-z0-9]{6}$/.test(path);
}

/** Removes a scratch folder as far as it can. What an escaped process still writes there is not worth a verdict. */
export function removeScratch(path: string): void {
  const removeAll = (): void => rmSync(path, { recursive: true, force: true });
  const steps = [
    // Most are empty, and this is the cheapest way to find out.
    () => rmdirSync(path),
    removeAll,
    // Tools such as Go leave read-only folders.
    () => {
      spawnSync("chmod", ["-R", "u+rwx", path]);
      removeAll();
    },
  ];
  for (const step of steps) {
    try {
      step();
      return;
    } catch {}
  }
}
