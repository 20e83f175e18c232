import { join, relative } from "node:path";
import { OperatorFiles, rootOf } from "../../manifest/operator-files.js";
import { isAmong } from "../../model/paths.js";
import { entryAt, realPathOf } from "../../util/files.js";

/**
 * Gives the operator's file that a change would reach, from its project's root. It looks in the project of the working
 * folder, and in that of the path.
 */
export function operatorFileFinder(cwd: string): (kind: "write" | "remove", path: string) => string | undefined {
  const projects = new Map<string, OperatorFiles>();
  return (kind, path) => {
    const entry = entryAt(path);
    for (const place of kind === "write" ? [entry, realPathOf(entry)] : [entry]) {
      for (const root of new Set([rootOf(place), rootOf(realPathOf(cwd))])) {
        if (root === undefined) continue;
        const files = projects.get(root) ?? OperatorFiles.onDisk(root);
        projects.set(root, files);
        const name = relative(root, place);
        if (!isAmong(name, [".."]) && name !== "" && files.includes(name)) return name;
        const held = kind === "remove" && [...files.named].find((file) => isAmong(join(root, file), [place]));
        if (held) return held;
      }
    }
    return undefined;
  };
}
