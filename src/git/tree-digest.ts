import { lstatSync, readlinkSync } from "node:fs";
import { sorted } from "../text/order.js";
import { hashFile, ifPresent } from "../util/files.js";
import { finishHash, startHash } from "../util/hash.js";
import type { Project } from "./project.js";
import { isOwnOutput } from "./stamps.js";
import { gitStatus, trackedFiles } from "./status.js";

/** Names the working tree by its content alone, so that two clones agree whatever their commits. Paths are absolute. */
export async function treeDigest({ top }: Project, exempt: (path: string) => boolean): Promise<string> {
  const [tracked, { changes }] = await Promise.all([trackedFiles(top), gitStatus(top)]);
  const hash = startHash();
  for (const name of sorted(new Set([...tracked, ...changes.keys()]))) {
    const path = `${top}/${name}`;
    const stats = ifPresent(() => lstatSync(path));
    if (!tracked.has(name) && (exempt(path) || isOwnOutput(path))) continue;
    if (stats?.isSymbolicLink()) hash.update(`${name}\0link ${readlinkSync(path)}\0`);
    else if (stats?.isFile()) hash.update(`${name}\0${stats.mode & 0o100} ${hashFile(path)}\0`);
  }
  return finishHash(hash);
}
