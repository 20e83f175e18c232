// Has the reading of a changed data file reported, and of each changed entry in it.

import { type ChangedFile, entryKeysIn, type Place } from "../../../compare/change/place.js";
import { type Both, SIDE_NAMES } from "../../../compare/side.js";
import type { WatchedEntry, WatchedFile } from "../protocol.js";
import { apiIn } from "../source/counters.js";
import { EVERYTHING } from "../source/outline.js";
import type { SideSources } from "./side-sources.js";
import { watch } from "./tables.js";

export function watchData({ paths }: ChangedFile, places: readonly Place[], sides: Both<SideSources>): WatchedFile[] {
  const entries = places
    .flatMap(({ path, witnesses }) => (path === paths.new ? witnesses : []))
    .flatMap((witness): WatchedEntry[] => {
      const keys = entryKeysIn(witness, paths.new);
      return keys ? [[keys, witness]] : [];
    });
  if (entries.length > 0) for (const side of SIDE_NAMES) watchImports(sides[side], paths[side], entries);
  return [...new Set(Object.values(paths))].map((path) => ({ path, entries }));
}

/** A loader may turn JSON into a module without parsing it where vise sees that. */
function watchImports(side: SideSources, path: string, entries: readonly WatchedEntry[]): void {
  const importers = side.importersOf(path).filter((each) => !side.tests.isOfTests(each));
  for (const file of importers.flatMap((each) => side.fileAt(each) ?? [])) {
    const api = apiIn(file.isTypeScript);
    for (const { specifier, visit, imported, local, variable } of file.imports) {
      if (!side.graph.resolve(specifier, file.path).includes(path)) continue;
      const table = imported === "default" ? local : `{${JSON.stringify(imported)}:${local}}`;
      const call = `;${api}&&${api}.watch(${table},${JSON.stringify(entries)});`;
      if (Object(visit.node).callee?.name === "require")
        side.add(file, (insertions) => watch(insertions, file, visit.node, entries));
      else if (visit.node.type.endsWith("Specifier") && imported !== EVERYTHING && file.usesOf(variable).length > 0)
        side.add(file, (insertions) => insertions.insert(visit.statement.end, call));
    }
  }
}
