// The conflicts that git has left in vise.toml and the calls files.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { textAt } from "../../baseline/at-ref.js";
import type { Revisions } from "../../git/merge-sides.js";
import { TomlDocument } from "../../manifest/document.js";
import { parseManifest } from "../../manifest/manifest.js";
import { joinCallsFiles } from "../../merge/calls-files.js";
import { joinManifests } from "../../merge/manifests.js";
import type { JoinedText } from "../../merge/pieces.js";
import { readSides, type Sides } from "../../merge/three-way.js";
import { Refusal } from "../../model/failure.js";
import { canonical, MANIFEST } from "../../model/paths.js";
import { hasConflictMarkers } from "../../text/document-text.js";
import { ifPresent } from "../../util/files.js";

/** Each file with a conflict, and what came of joining it. A file that a person has resolved is left alone. */
export async function joinDefinitions(root: string, revisions: Revisions): Promise<Map<string, JoinedText>> {
  const versionsOf = (path: string): Promise<Sides<string>> =>
    readSides(revisions, async (revision) => (revision && (await textAt(root, revision, path))) ?? "");
  const textOf = (path: string): string => ifPresent(() => readFileSync(join(root, path), "utf8")) ?? "";
  const { ours, theirs } = await versionsOf(MANIFEST);
  const joined = new Map<string, JoinedText>();
  for (const path of new Set([MANIFEST, ...[ours, theirs, textOf(MANIFEST)].flatMap(callsFilesIn)])) {
    const current = textOf(path);
    if (!hasConflictMarkers(current)) continue;
    const file = joinFile(path, await versionsOf(path));
    const newline = current.includes("\r\n") ? "\r\n" : "\n";
    joined.set(path, file.contested ? file : { text: file.text.replaceAll("\n", newline) });
  }
  return joined;
}

function joinFile(path: string, texts: Sides<string>): JoinedText {
  if (texts.ours === "" || texts.theirs === "") return { contested: [] };
  try {
    return path === MANIFEST ? joinManifests(texts) : joinCallsFiles(path, texts);
  } catch {
    // What does not parse is left to a person, like any other conflict.
    return { contested: [] };
  }
}

function callsFilesIn(manifest: string): string[] {
  try {
    return parseManifest(new TomlDocument(MANIFEST, manifest)).calls.map(({ calls }) => canonical(calls));
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}
