import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ignoredAmong, pathsToCommit, placeOf } from "../../baseline/ignored.js";
import type { Project } from "../../git/project.js";
import { ATTRIBUTES, BLOBS, LOCAL_STATE, STATE } from "../../model/paths.js";
import { ifPresent } from "../../util/files.js";

export const GITIGNORE = ".gitignore";

/** Makes git ignore vise's local state, and let the baseline through. False if no line was missing. */
export async function addIgnoreLines({ root, prefix }: Project): Promise<boolean> {
  const path = join(root, GITIGNORE);
  const text = ifPresent(() => readFileSync(path, "utf8")) ?? "";
  const present = text.split("\n").map((line) => line.trim().replace(/^\//, ""));
  const missing = new Set(LOCAL_STATE.filter((line) => !present.includes(line)));
  for (const ignored of await ignoredAmong(root, [GITIGNORE, ...pathsToCommit()])) {
    // The last matching line of a file wins, so an exception that a later line overrides is needed again.
    const isOverridden = ignored.source === prefix + GITIGNORE;
    for (const line of exceptionsFor(placeOf(ignored.path))) {
      if (isOverridden || !present.includes(line)) missing.add(line);
    }
  }
  if (missing.size === 0) return false;
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  appendFileSync(path, `${text === "" || text.endsWith("\n") ? "" : newline}${[...missing].join(newline)}${newline}`);
  return true;
}

/** git does not look inside an ignored folder, so each folder on the way needs an exception too. */
function exceptionsFor(place: string): string[] {
  if (place === BLOBS) return [`!/${STATE}/`, `!/${BLOBS}/`, `!/${BLOBS}/*`];
  return place === ATTRIBUTES ? [`!/${STATE}/`, `!/${ATTRIBUTES}`] : [`!/${place}`];
}
