import { readFileSync, statSync } from "node:fs";
import { ifPresent, MIB } from "../../../../util/files.js";

const LARGEST = 2 * MIB;

/** Empty for what is no file, or is so large that no person wrote it. */
export function readSource(path: string): string {
  const stats = ifPresent(() => statSync(path));
  return stats?.isFile() && stats.size <= LARGEST ? readFileSync(path, "utf8") : "";
}
