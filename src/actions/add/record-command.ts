import { existsSync } from "node:fs";
import { join } from "node:path";
import { LOCKFILE } from "../../model/paths.js";

/** What freezes a probe that has just been declared. */
export function recordCommand(root: string): string {
  return existsSync(join(root, LOCKFILE)) ? "vise record --new" : "vise record";
}
