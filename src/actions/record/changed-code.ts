import { readFileSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import { defaultSince } from "../../coverage/default-since.js";
import { isTestFile, kindOf } from "../../coverage/file-kinds.js";
import { changesSince } from "../../git/changes.js";
import { Refusal } from "../../model/failure.js";
import { fromTop, isOwnState } from "../../model/paths.js";
import type { Results } from "../../run/results.js";
import type { Session } from "../../run/session.js";
import { listOf } from "../../text/phrases.js";
import { shellWord } from "../../text/shell-words.js";
import { ifPresent } from "../../util/files.js";
import { definitionsOf } from "./definitions.js";

/** A probe that is added after a refactor freezes the refactor's bugs. */
export async function notesOnChangedCode(
  { project, manifest, runner }: Session,
  added: readonly string[],
  probes: Results["probes"],
): Promise<string[]> {
  const commit = await defaultSince(project).catch((error) => {
    // A shallow clone may hide the baseline's commit, and what is not committed has changed in any case.
    if (error instanceof Refusal) return project.head;
    throw error;
  });
  if (commit === undefined) return [];
  const definitions = definitionsOf(manifest, probes.values());
  const code = (await changesSince(project, commit, runner.scratch.freshPath()))
    .map(({ path }) => fromTop(project.prefix, path))
    .filter((path) => !isOwnState(path) && !definitions.has(path) && !isTestFile(path) && isCode(project.root, path));
  if (code.length === 0) return [];
  const named = added.length === 1 ? shellWord(added[0] ?? "") : "ID";
  return [
    `the code has changed since the baseline (${listOf(code)}), so what is new freezes those changes too: ${listOf(added)}. ` +
      `\`vise record --preview --probe ${named} --at ${commit.slice(0, 12)}\` runs a probe on the code before them`,
  ];
}

/** A script with no extension is known by its first line. */
function isCode(root: string, path: string): boolean {
  const file = join(root, path);
  const isBare = extname(path) === "" && ifPresent(() => statSync(file))?.isFile();
  return kindOf(path, isBare ? readFileSync(file).toString("latin1", 0, 200) : "") !== "data";
}
