import { existsSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { readLockfile } from "../../baseline/load.js";
import { parseLockfile } from "../../baseline/read-lockfile.js";
import { realPathOf } from "../../files.js";
import { isAmong, LOCKFILE, MANIFEST, OPERATOR_FILES } from "../../layout.js";
import { readManifest } from "../../manifest/manifest.js";
import { specFilesOf } from "../../manifest/pin.js";
import { operatorFileTest, recordedOperatorFiles } from "../../manifest/protect.js";

/** The operator's files, in the project of the working folder and in that of each path asked about. */
export class Territory {
  private readonly projects = new Map<string, ReturnType<typeof filesOf>>();

  constructor(private readonly cwd: string) {}

  /** The operator's file that this change would reach, from its project's root. */
  reachedBy(kind: "write" | "remove", path: string): string | undefined {
    const entry = join(realPathOf(dirname(path)), basename(path));
    for (const place of kind === "write" ? [entry, realPathOf(entry)] : [entry]) {
      for (const root of new Set([rootOf(place), rootOf(realPathOf(this.cwd))])) {
        if (root === undefined) continue;
        const files = this.projects.get(root) ?? filesOf(root);
        this.projects.set(root, files);
        const name = relative(root, place);
        if (!isAmong(name, [".."]) && name !== "" && files.includes(name)) return name;
        const held = kind === "remove" && files.known.find((file) => isAmong(join(root, file), [place]));
        if (held) return held;
      }
    }
    return undefined;
  }
}

/** The nearest folder with a manifest or a lockfile, inside one repository. */
export function rootOf(path: string): string | undefined {
  if (existsSync(join(path, MANIFEST)) || existsSync(join(path, LOCKFILE))) return path;
  return path === dirname(path) || existsSync(join(path, ".git")) ? undefined : rootOf(dirname(path));
}

function filesOf(root: string): { includes: (path: string) => boolean; known: string[] } {
  // A damaged manifest or lockfile is the gate's to report. What can still be read stays protected.
  const manifest = attempt(() => readManifest(root));
  const recorded = recordedOperatorFiles(attempt(() => parseLockfile(readLockfile(root) ?? "")));
  const known = [...OPERATOR_FILES, ...recorded, ...(manifest?.probe.flatMap(specFilesOf) ?? [])];
  return { includes: operatorFileTest(manifest, recorded), known };
}

function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
