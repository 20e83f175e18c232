import { lstatSync, readlinkSync } from "node:fs";
import { sorted } from "../text/order.js";
import { decodeName, encodeName } from "../util/file-names.js";
import { hashFile, ifPresent } from "../util/files.js";
import { finishHash, startHash } from "../util/hash.js";
import type { Project } from "./project.js";
import { isOwnOutput } from "./stamps.js";
import { gitStatus, trackedFiles } from "./status.js";

/** Names the working tree by its content alone, so that two clones agree whatever their commits. Paths are absolute. */
export async function treeDigest({ top }: Project, exempt: (path: string) => boolean): Promise<string> {
  const [tracked, { changes }] = await Promise.all([trackedFiles(top), gitStatus(top)]);
  const hash = startHash();
  const add = (name: string, content: string): unknown => hash.update(encodeName(`${name}\0${content}\0`));
  for (const name of sorted(new Set([...tracked, ...changes.keys()]))) {
    const path = `${top}/${name}`;
    const file = encodeName(path);
    const stats = ifPresent(() => lstatSync(file));
    if (!tracked.has(name) && (exempt(path) || isOwnOutput(path))) continue;
    if (stats?.isSymbolicLink()) add(name, `link ${decodeName(readlinkSync(file, "buffer"))}`);
    else if (stats?.isFile()) add(name, `${stats.mode & 0o100} ${hashFile(file)}`);
  }
  return finishHash(hash);
}
