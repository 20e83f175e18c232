import { existsSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_ID } from "../../fuzz/calls/subjects.js";
import type { Finding, Target } from "../../fuzz/target.js";
import type { Manifest } from "../../manifest/manifest.js";
import type { CommandSpec } from "../../manifest/schema.js";
import { misuse } from "../../model/failure.js";
import { MANIFEST } from "../../model/paths.js";
import type { Next } from "../../reply/envelope.js";
import { listOf } from "../../text/phrases.js";
import { writeWithFolders } from "../../util/files.js";
import { appendTable } from "../add/draft.js";
import { callsTable, setupTable } from "../capture/declare.js";

export const BARE_MANIFEST = "[vise]\nversion = 1\n";

/** Adds findings to their probes, and declares one for the calls that have none. */
export function saveFindings(
  root: string,
  manifest: Manifest,
  found: ReadonlyMap<Target, readonly Finding[]>,
  { commit, setup }: { commit: string; setup: CommandSpec | undefined },
): Next {
  const files: string[] = [];
  for (const [target, findings] of found) {
    if (findings.length === 0) continue;
    const isUndeclared = findings.some(({ probe }) => probe === undefined);
    if (isUndeclared && [...manifest.probe, ...manifest.metric].some(({ id }) => id === DEFAULT_ID)) {
      throw misuse(
        "fuzz",
        `${MANIFEST} already has "${DEFAULT_ID}", so the findings were not saved`,
        "make a calls file with `vise capture ID`, then save again",
      );
    }
    files.push(
      ...target.save(
        findings.map(({ input }) => input),
        root,
      ),
    );
    if (!isUndeclared) continue;
    if (!existsSync(join(root, MANIFEST))) writeWithFolders(join(root, MANIFEST), BARE_MANIFEST);
    if (setup && !manifest.setup) appendTable(root, MANIFEST, setupTable(setup));
    appendTable(root, MANIFEST, callsTable(DEFAULT_ID, target.name));
  }
  return {
    action: "revert",
    detail: `saved in ${listOf(files)}; the operator freezes the old results with \`vise record --new --at ${commit.slice(0, 12)}\``,
  };
}
