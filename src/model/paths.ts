import { posix } from "node:path";

// Where vise keeps things, from the project root.
export const MANIFEST = "vise.toml";
export const LOCKFILE = "vise.lock";
export const STATE = ".vise";
export const BLOBS = ".vise/blobs";
export const ATTRIBUTES = ".vise/.gitattributes";
export const PROPOSALS = ".vise/proposals.toml";
export const JOURNAL = ".vise/journal.jsonl";
export const RUN_LOCK = ".vise/run.lock";
export const TMP = ".vise/tmp";

/** What recording writes, and what must be committed. */
export const BASELINE_FILES: readonly string[] = [LOCKFILE, BLOBS, ATTRIBUTES];

/** The files that neither an agent nor a probe may write. */
export const OPERATOR_FILES: readonly string[] = [MANIFEST, ...BASELINE_FILES, JOURNAL];

/** What belongs to one checkout, as lines of a .gitignore. */
export const LOCAL_STATE: readonly string[] = [JOURNAL, RUN_LOCK, `${TMP}/`];

/** Whether `path` is one of `places`, or inside one. */
export function isAmong(path: string, places: readonly string[]): boolean {
  return places.some((place) => path === place || path.startsWith(place.endsWith("/") ? place : `${place}/`));
}

/** A path from git's top level, as a path from the project at `prefix`. */
export function fromTop(prefix: string, path: string): string {
  return prefix === "" ? path : posix.relative(`/${prefix}`, `/${path}`);
}

/** The one spelling of a path: `./a`, `a/` and `a` are all `a`. */
export function canonical(path: string): string {
  return posix.normalize(path).replace(/(?<=.)\/$/, "");
}

/** Whether a canonical path names git's or vise's own state. macOS ignores case, so this does too. */
export function isOwnState(path: string): boolean {
  const folded = path.toLowerCase();
  return folded.split("/").includes(".git") || isAmong(folded, [STATE, MANIFEST, LOCKFILE]);
}
