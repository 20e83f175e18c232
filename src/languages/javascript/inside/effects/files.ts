// The files that a scenario leaves. How they were written does not count, so each is read as the scenario ends.

import fs from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Value } from "../../../../compare/trace.js";
import { isAmong } from "../../../../model/paths.js";
import { GLOBAL } from "../../protocol.js";
import { attempt, patch } from "../patch.js";
import { temporaryFolders, withAliases } from "../pins/names.js";
import { plan } from "../plan.js";
import { context, current, perRecording, type Recording, state } from "../recording.js";
import { readBody } from "../values/read-value.js";

/** For each function of `fs`, which of its arguments it changes. */
const WRITERS: readonly [names: string, positions: number[]][] = [
  ["writeFile appendFile truncate mkdir rm rmdir unlink chmod createWriteStream", [0]],
  ["rename", [0, 1]],
  ["link symlink copyFile cp", [1]],
];
/** What compilers, coverage tools and git keep, and a database's own files, whose SQL is observed instead. */
const UNOBSERVED =
  /\/(node_modules|\.git|jest_\w+|tsx-\d+|[\w-]*compile-cache[\w-]*|\.nyc_output|coverage|\.npm)(\/|$)|^\/(dev|proc)\/|-(wal|shm|journal)$/;
const MOST_FILES = 5000;
const LARGEST = 16 * 1024 * 1024;

// Taken before a test can mock them.
const { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } = fs;

const writtenBy = perRecording((recording) => {
  /** Each path that was named, and whether it was there before. */
  const paths = new Map<string, boolean>();
  /** Those in which a program or an addon may have written, each with the stamps of its files. */
  const folders = new Map<string, Map<string, number>>();
  recording.atEnd.set(paths, () => observeFiles(recording, paths, folders));
  return { paths, folders };
});

export function watchFiles(): void {
  for (const owner of [fs, fs.promises]) {
    const watch = (names: string, targetsOf: (args: unknown[]) => unknown[]): void =>
      patch(owner, names.replace(/\w+/g, "$& $&Sync"), (real, args) => {
        if (context.getStore() || state.isLoading) for (const target of targetsOf(args)) attempt(() => note(target));
        return real();
      });
    for (const [names, positions] of WRITERS) watch(names, (args) => positions.map((at) => args[at]));
    watch("open", ([target, flags]) => (/[wa+]/.test(String(flags)) || Number(flags) % 4 > 0 ? [target] : []));
  }
}

function note(target: unknown): void {
  const recording = current();
  if (!recording || typeof target === "number" || state.isReading) return;
  const path = resolve(Object(target).protocol === "file:" ? fileURLToPath(String(target)) : String(target));
  const { paths } = writtenBy(recording);
  if (!paths.has(path) && paths.size < MOST_FILES) paths.set(path, existsSync(path));
}

/** A program that is not Node tells nothing, so the folders that it is given are looked at before and after. */
export function noteCommand(recording: Recording, words: readonly string[]): void {
  const { folders } = writtenBy(recording);
  const [cwd = "."] = words;
  const named = temporaryFolders.filter((folder) => words.some((word) => word.includes(folder)));
  // In the project's own folder, the tests of other workers write too.
  for (const folder of [...(isAmong(plan.top, [cwd]) ? [] : [resolve(cwd)]), ...named])
    if (!folders.has(folder)) folders.set(folder, stampsIn(folder));
}

function stampsIn(start: string): Map<string, number> {
  const stamps = new Map<string, number>();
  const pending = [start];
  for (let path = pending.pop(); path && stamps.size < MOST_FILES; path = pending.pop()) {
    const stats = UNOBSERVED.test(path) ? undefined : lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const name of readdirSync(path)) pending.push(join(path, name));
    else if (stats) stamps.set(path, stats.ctimeMs);
  }
  return stamps;
}

function observeFiles(
  recording: Recording,
  paths: Map<string, boolean>,
  folders: Map<string, Map<string, number>>,
): void {
  const all = new Map(paths);
  for (const [folder, before] of folders) {
    const after = stampsIn(folder);
    for (const path of new Set([...before.keys(), ...after.keys()]))
      if (before.get(path) !== after.get(path)) all.set(path, before.has(path));
  }
  // A folder that was moved or copied into place brings its files along.
  for (const [path, wasThere] of paths) if (!wasThere) for (const file of stampsIn(path).keys()) all.set(file, false);

  const left = [...all].flatMap(([path, wasThere]) => {
    const value = UNOBSERVED.test(path) ? undefined : attempt(() => contentOf(path, wasThere));
    return value === undefined ? [] : [{ name: withAliases(path).replace(/^<top>\//, ""), value }];
  });
  for (const { name, value } of left.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name)))
    recording.observe("file", name.replace(/(?=[\w-]*\d)[\w-]{16,}/g, "*"), () => value);
}

function contentOf(path: string, wasThere: boolean): Value | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return wasThere ? { literal: "<removed>" } : undefined;
  if (stats.isSymbolicLink()) return { literal: `<a link to ${withAliases(readlinkSync(path))}>` };
  if (stats.isDirectory()) return wasThere ? undefined : { literal: "<a folder>" };
  const bytes = stats.isFile() && stats.size <= LARGEST ? readFileSync(path) : Buffer.from(`<${stats.size} bytes>`);
  // What holds vise's own marks was compiled from the source, and differs as that does.
  if (bytes.includes(GLOBAL) || bytes.subarray(0, 15).toString() === "SQLite format 3") return undefined;
  return {
    fields: [
      [".content", readBody(bytes)],
      [".mode", (stats.mode & 0o777).toString(8)],
    ],
  };
}
