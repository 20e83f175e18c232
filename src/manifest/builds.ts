import { constants, type Dirent, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { ifPresent } from "../util/files.js";
import { allows } from "../util/programs.js";

export const PACKAGE_FILES = ["package.json", "Cargo.toml", "go.mod", "pyproject.toml", "pom.xml"];
const BUILD_FOLDER = /^(dist|build|out|lib|bin|target)$/;

/** Whether a package has a program or a build folder that git does not see. Every green gate asks, so it starts no git. */
export function mayHaveBuild(root: string, seenByGit: readonly string[]): boolean {
  const packages = seenByGit.filter((path) => PACKAGE_FILES.some((name) => path.endsWith(`/${name}`)));
  const isBuild = (folder: string, entry: Dirent): boolean => {
    const path = posix.join(folder, entry.name);
    return entry.isDirectory()
      ? BUILD_FOLDER.test(entry.name) && !seenByGit.some((seen) => seen.startsWith(`${path}/`))
      : entry.isFile() && allows(join(root, path), constants.X_OK) && !seenByGit.includes(path);
  };
  return [".", ...packages.map((path) => posix.dirname(path))].some((folder) =>
    ifPresent(() => readdirSync(join(root, folder), { withFileTypes: true }))?.some((entry) => isBuild(folder, entry)),
  );
}
