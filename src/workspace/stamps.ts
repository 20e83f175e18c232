import { fstatSync, lstatSync, readdirSync } from "node:fs";
import { errorCode, ifPresent } from "../files.js";
import { BLOBS, OPERATOR_FILES } from "../layout.js";

/** Changes whenever the file is written, even with the same bytes. The change time cannot be set back. */
export function stampOf(path: string): string {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return "absent";
    return stats.isDirectory() ? "folder" : `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
  } catch (error) {
    return errorCode(error) ?? "unreadable";
  }
}

/** The operator's files, whether or not git sees them, by path from the project root. */
export function operatorFiles(root: string): string[] {
  const blobs = (ifPresent(() => readdirSync(`${root}/${BLOBS}`)) ?? []).map((name) => `${BLOBS}/${name}`);
  return [...OPERATOR_FILES, ...blobs];
}

/** Whether vise's own stdout or stderr is redirected to this file. */
export function isOwnOutput(path: string): boolean {
  const file = ifPresent(() => lstatSync(path));
  if (!file?.isFile()) return false;
  return [1, 2].map((descriptor) => fstatSync(descriptor)).some(({ dev, ino }) => dev === file.dev && ino === file.ino);
}
