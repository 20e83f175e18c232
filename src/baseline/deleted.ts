import { existsSync } from "node:fs";
import { join } from "node:path";
import { hasObject } from "../git/refs.js";
import { BLOBS, LOCKFILE } from "../model/paths.js";

export const RESTORE_LOCKFILE = `restore the deleted baseline with \`git checkout HEAD -- ${LOCKFILE} ${BLOBS}\``;

/** Whether HEAD has a lockfile that the work tree lacks. git's status may not show that, so it is not asked. */
export async function isLockfileDeleted(root: string): Promise<boolean> {
  return !existsSync(join(root, LOCKFILE)) && (await hasObject(root, `HEAD:./${LOCKFILE}`));
}
