import { readdirSync, realpathSync, statSync } from "node:fs";
import type { FileSystemAdapter } from "tinyglobby";
import type { RulesVersion } from "../model/rules.js";
import { decodeName, encodeName } from "../util/file-names.js";

// tinyglobby's wildcards stop at a line break, and it takes a backslash in a folder's name for a slash. So it is shown
// each of these as a lone surrogate that `decodeName` never gives.
const MISREAD = "\n\r\u2028\u2029\\";
const FIRST_STAND_IN = 0xdc00;

const standIn = (found: string): string => String.fromCharCode(FIRST_STAND_IN + MISREAD.indexOf(found.charAt(0)));
const disguised = (name: string): string => name.replace(/[\n\r\u2028\u2029\\]/g, standIn);
const revealed = (name: string): string =>
  name.replace(/[\udc00-\udc04]/gu, (found) => MISREAD.charAt(found.charCodeAt(0) - FIRST_STAND_IN));
const onDisk = (path: string): string | Buffer => encodeName(revealed(path));

const DISGUISING_FS = {
  readdirSync: (path: string) =>
    readdirSync(onDisk(path), { withFileTypes: true, encoding: "buffer" }).map((entry) =>
      Object.assign(entry, { name: disguised(decodeName(entry.name)) }),
    ),
  realpathSync: (path: string) => disguised(decodeName(realpathSync.native(onDisk(path), "buffer"))),
  statSync: (path: string) => statSync(onDisk(path)),
} as unknown as FileSystemAdapter;

/** The files that a glob matches, from `cwd`. Rules 1 miss some names with a line break or with bytes that are not UTF-8. */
export function globFiles(glob: string, cwd: string, ignore: string[], rules: RulesVersion): string[] {
  // Loaded here because most gates name no glob.
  const { globSync }: typeof import("tinyglobby") = require("tinyglobby");
  const options = { cwd, ignore, expandDirectories: false };
  if (rules === 1) return globSync(glob, options);
  // In a glob, one backslash escapes, and two are a name's.
  const pattern = glob.replace(/[\n\r\u2028\u2029]|\\\\/g, standIn);
  return globSync(pattern, { ...options, cwd: disguised(cwd), fs: DISGUISING_FS }).map(revealed);
}
