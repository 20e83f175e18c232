// The places of a changed package.json.

import { posix } from "node:path";
import { isForPeople } from "../../../compare/change/file-places.js";
import { type ChangedEntry, changedEntries, jsonOf } from "../../../compare/change/json-entries.js";
import { type ChangedFile, type Place, wholeFile, witnessOf } from "../../../compare/change/place.js";
import type { Both } from "../../../compare/side.js";
import { RUNTIME_LISTS } from "../packages/package-graph.js";
import { LOADED } from "../source/source-file.js";
import { importersOfPackage } from "./dependency-places.js";
import type { SideSources } from "./side-sources.js";

/** The fields that decide what runs, or what is published. The others are for people and for tools. */
const ENTRY_POINTS = /^(name|type|main|exports)$/;
const DECISIVE =
  /^(bin|module|browser|imports|files|sideEffects|engines|os|cpu|babel|browserslist|config|publishConfig)$/;
const RUN_FOR_USERS = /^(pre|post)?(start|serve|install|build|compile|prepare|pack|publish(Only)?|deploy|migrate)$/;
const FOR_OTHER_LOADERS = /^(browser|module|worker|deno|bun|react-native|development|production)$/;

export function manifestPlaces(file: ChangedFile, sides: Both<SideSources>, isBuilt: boolean): Place[] {
  const [old, now] = [jsonOf(file.texts.old ?? "{}"), jsonOf(file.texts.new ?? "{}")];
  if (old === undefined || now === undefined) return [wholeFile(file, { kind: "code", why: "it is not JSON" })];
  const name = String(Object(old).name ?? Object(now).name);
  const isRead = sides.new.names(file.paths.new);
  return changedEntries(old, now, file.texts.new ?? "").flatMap((entry) => {
    const { keys, line, text } = entry;
    const [field = "", key = ""] = keys;
    const place = (why: string, witnesses: string[] = []): Place =>
      wholeFile(file, { kind: "code", line, text, group: entry.name, why, witnesses });
    if (ENTRY_POINTS.test(field)) return entryPointPlaces(entry, name, place, sides, file);
    if (RUNTIME_LISTS.includes(field)) return undeclaredPlaces(entry, now, place, sides);
    // The build ran on both sides, and the scenarios ran what it made.
    const isScript = field === "scripts" && RUN_FOR_USERS.test(key) && !(isBuilt && /build|compile|prepare/.test(key));
    if (DECISIVE.test(field) || isScript) return place(`no scenario shows what ${entry.name} does`);
    return isRead && field === "version" ? place("no scenario read it", [witnessOf.entry(file.paths.new, keys)]) : [];
  });
}

function entryPointPlaces(
  { keys, old, new: now }: ChangedEntry,
  name: string,
  place: (why: string, witnesses?: string[]) => Place,
  sides: Both<SideSources>,
  { paths }: ChangedFile,
): Place[] {
  const [field, subpath = "."] = keys;
  const isSubpath = field === "exports" && subpath.startsWith(".");
  if (keys.includes("types") || (isSubpath && keys.length === 2 && old === undefined && subpath !== ".")) return [];
  if (subpath.includes("*") || keys.some((key) => FOR_OTHER_LOADERS.test(key)))
    return [place("vise loads no entry point through this")];
  // Another file of the old side's may load as well as the right one does.
  const target = typeof now === "string" ? posix.join(posix.dirname(paths.new), now) : "";
  const other = old !== undefined && field !== "type" && sides.old.graph.files.has(target) && sides.new.fileAt(target);
  const loads = place("no entry point loaded on both sides", [
    witnessOf.entryPoint(isSubpath ? name + subpath.slice(1) : name),
  ]);
  if (field === "type") {
    const loaded = sides.new.program.flatMap(
      (path) => (path.endsWith(".js") && !isForPeople(path) && sides.new.fileAt(path)) || [],
    );
    return loaded.map((file) => place(`no scenario loaded ${file.path}`, [sides.new.witness(file, LOADED)]));
  }
  if (!other) return [loads];
  const ran = other.tokens.flatMap(({ counter = LOADED }) =>
    counter === LOADED ? [] : sides.new.witness(other, counter),
  );
  return [loads, place(`no scenario ran ${target}`, [...new Set(ran)])];
}

/** An install here has the packages for development too, and the package's users will not. */
function undeclaredPlaces(
  { keys, old }: ChangedEntry,
  manifest: unknown,
  place: (why: string) => Place,
  sides: Both<SideSources>,
): Place[] {
  const names = keys[1] === undefined ? Object.keys({ ...Object(old) }) : [keys[1]];
  return names
    .filter((name) => !RUNTIME_LISTS.some((list) => Object(manifest)[list]?.[name] !== undefined))
    .flatMap((name) =>
      importersOfPackage(sides.new, name)
        .slice(0, 1)
        .map((path) => ({ name, path })),
    )
    .map(({ name, path }) => place(`${path} still imports ${name}, which users will no longer get`));
}
