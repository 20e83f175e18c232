// Which files [setup] wrote. That is kept on disk, because Vitest's workers declare probes too, and it is told by the
// file system's clock, which no program can set.

import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { TMP } from "../model/paths.js";
import { encodeName } from "../util/file-names.js";
import { ifPresent, writeWithFolders } from "../util/files.js";

/** It holds the time at which setup began, and was last changed when setup ended. */
const SPAN = `${TMP}/setup-span`;

export async function notingGenerated<Result>(root: string, setup: () => Promise<Result>): Promise<Result> {
  const file = join(root, SPAN);
  writeWithFolders(file, "Infinity");
  const began = statSync(file).ctimeMs;
  const result = await setup();
  writeWithFolders(file, String(began));
  return result;
}

/** Those of the files that this run's setup wrote. */
export function generatedAmong(root: string, paths: readonly string[]): string[] {
  const file = join(root, SPAN);
  const ended = ifPresent(() => statSync(file))?.ctimeMs;
  if (ended === undefined) return [];
  const began = Number(readFileSync(file, "utf8"));
  return paths.filter((path) => {
    const changed = ifPresent(() => statSync(encodeName(join(root, path))))?.ctimeMs ?? 0;
    return began <= changed && changed <= ended;
  });
}
