import { relative } from "node:path";
import { programIfValid, visitsOf } from "../../../../coverage/outline/syntax.js";
import { isAmong } from "../../../../model/paths.js";
import { hashOf, hexOf } from "../../../../util/hash.js";
import { instrument } from "./instrument.js";
import { literalsOf } from "./literals.js";
import type { TracedFile } from "./sites.js";

/** Node 20 loads ES modules in a thread of their own, so there may be two rewriters, and each has half of the counters. */
export const SITES_PER_THREAD = 2 ** 18;
const LARGEST_FILE = 2_000_000;

export interface TracedFolders {
  top: string;
  packages: string[];
}

/** A file, and the counter of its first site. */
export type Registration = [file: TracedFile, first: number];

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
    register([{ path, key, sites, literals: literalsOf(visits) }, next]);
    next += sites.length;
    return code;
  };
}
