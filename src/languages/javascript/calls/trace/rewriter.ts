import { relative } from "node:path";
import { programIfValid, visitsOf } from "../../../../coverage/outline/syntax.js";
import { isAmong } from "../../../../model/paths.js";
import { hashOf, hexOf, quickHashOf } from "../../../../util/hash.js";
import { instrument } from "./instrument.js";
import { literalsOf } from "./literals.js";
import type { Site, TracedFile } from "./sites.js";

/** Node 20 loads ES modules in a thread of their own, so there may be two rewriters, and each has half of the counters. */
export const SITES_PER_THREAD = 2 ** 18;
const LARGEST_FILE = 2_000_000;
const HASHED_LENGTH = 80;

export interface TracedFolders {
  top: string;
  packages: string[];
}

/** A file, the counter of its first site, and a hash of each site by which the other side knows the same code. */
export type Registration = [file: TracedFile, first: number, hashes: number[]];

/** Gives a function that instruments the files within reach. Others, and those that it cannot take, stay as they are. */
export function rewriter(
  { top, packages }: TracedFolders,
  thread: 0 | 1,
  register: (registration: Registration) => void,
): (source: string, path: string) => string {
  let next = thread * SITES_PER_THREAD;
  return (source, path) => {
    const name = relative(top, path);
    const isOwn = isAmong(path, [top]) && !/(^|\/)node_modules\//.test(name);
    if (!(isOwn || isAmong(path, packages)) || source.length > LARGEST_FILE) return source;
    const program = programIfValid(path, source);
    // A file that does not parse is its loader's to report.
    if (!program) return source;
    const visits = visitsOf(program);
    const { code, sites } = instrument(source, visits, next);
    if (sites.length === 0 || next + sites.length > (thread + 1) * SITES_PER_THREAD) return source;
    const key =
      1 + Number.parseInt(hexOf(hashOf(isOwn ? name : path.replace(/.*\/node_modules\//, ""))).slice(0, 7), 16);
    register([{ path, key, sites, literals: literalsOf(visits) }, next, sites.map((site) => hashOfSite(source, site))]);
    next += sites.length;
    return code;
  };
}

/** Only its beginning counts, so that a statement is the same although one inside it has changed. */
function hashOfSite(source: string, [kind, start, end]: Site): number {
  return quickHashOf(kind + source.slice(start, Math.min(end, start + HASHED_LENGTH)).replace(/\n.*|\s/gs, ""));
}
