import { join, relative } from "node:path";
import { operatorFilesOnDisk, rootOf } from "../../manifest/on-disk.js";
import { isAmong } from "../../model/paths.js";
import { entryAt, realPathOf } from "../../util/files.js";

/** The operator's files, in the project of the working folder and in that of each path asked about. */
export class Territory {
  private readonly projects = new Map<string, ReturnType<typeof operatorFilesOnDisk>>();

  constructor(private readonly cwd: string) {}

  /** The operator's file that this change would reach, from its project's root. */
  reachedBy(kind: "write" | "remove", path: string): string | undefined {
    const entry = entryAt(path);
    for (const place of kind === "write" ? [entry, realPathOf(entry)] : [entry]) {
      for (const root of new Set([rootOf(place), rootOf(realPathOf(this.cwd))])) {
        if (root === undefined) continue;
        const files = this.projects.get(root) ?? operatorFilesOnDisk(root);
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
