import { readdirSync, realpathSync, statSync } from "node:fs";
import { posix } from "node:path";
import type { FileSystemAdapter } from "tinyglobby";
import { decodeName, encodeName } from "../util/file-names.js";
import { errorCode } from "../util/files.js";

/** A link that leads nowhere is no file. */
const NOTHING_THERE = new Set<string | undefined>(["ENOENT", "ENOTDIR", "ELOOP"]);

// tinyglobby's wildcards stop at a line break, and it takes a backslash in a folder's name for a slash. So it is shown
// each of these as a lone surrogate that `decodeName` never gives.
const MISREAD = "\n\r\u2028\u2029\\";
const FIRST_STAND_IN = 0xdc00;

const standIn = (found: string): string => String.fromCharCode(FIRST_STAND_IN + MISREAD.indexOf(found.charAt(0)));
const disguised = (name: string): string => name.replace(/[\n\r\u2028\u2029\\]/g, standIn);
const revealed = (name: string): string =>
  name.replace(/[\udc00-\udc04]/gu, (found) => MISREAD.charAt(found.charCodeAt(0) - FIRST_STAND_IN));
const onDisk = (path: string): string | Buffer => encodeName(revealed(path));

export interface Matches {
  files: string[];
  /** The folders and links that could not be read, and that may hide further files. */
  unread: { path: string; error: unknown }[];
}

/** The files that a glob matches, from `cwd`. */
export function globFiles(glob: string, cwd: string, ignore: string[]): Matches {
  // Loaded here because most gates name no glob.
  const { globSync }: typeof import("tinyglobby") = require("tinyglobby");
  // In a glob, one backslash escapes, and two are a name's.
  const pattern = glob.replace(/[\n\r\u2028\u2029]|\\\\/g, standIn);
  const unread: Matches["unread"] = [];
  const fs = disguisingFs((place, error, isFolder) => {
    const path = posix.relative(disguised(cwd), place);
    if (mayHideMatches(pattern, path, isFolder)) unread.push({ path: revealed(path), error });
  });
  return {
    files: globSync(pattern, { cwd: disguised(cwd), ignore, expandDirectories: false, fs }).map(revealed),
    unread,
  };
}

/** tinyglobby drops every error, so they are reported from here. */
function disguisingFs(onError: (path: string, error: unknown, isFolder: boolean) => void): FileSystemAdapter {
  // What a link leads to is read under its real path.
  const links = new Map<string, string>();
  const watched =
    <Result>(read: (path: string) => Result, isFolder = false) =>
    (path: string): Result => {
      try {
        return read(path);
      } catch (error) {
        if (!NOTHING_THERE.has(errorCode(error))) onError(links.get(posix.resolve(path)) ?? path, error, isFolder);
        throw error;
      }
    };
  const entriesOf = (path: string) =>
    readdirSync(onDisk(path), { withFileTypes: true, encoding: "buffer" }).map((entry) =>
      Object.assign(entry, { name: disguised(decodeName(entry.name)) }),
    );
  const targetOf = (path: string): string => {
    const target = disguised(decodeName(realpathSync.native(onDisk(path), "buffer")));
    links.set(target, path);
    return target;
  };
  return {
    readdirSync: watched(entriesOf, true),
    realpathSync: watched(targetOf),
    statSync: watched((path) => statSync(onDisk(path))),
  } as unknown as FileSystemAdapter;
}

/** tinyglobby also enters folders in which nothing can match, such as `cases/old` for `cases/*`, or `.git` for `**`. */
function mayHideMatches(pattern: string, path: string, isFolder: boolean): boolean {
  const picomatch: typeof import("picomatch") = require("picomatch");
  const { parts = [] } = picomatch.scan(pattern, { parts: true });
  // Braces that hold a slash cannot be taken apart.
  if (path === "" || parts.some((part) => part.includes("/"))) return true;
  const leadingIn = parts.slice(1).map((_, at) => parts.slice(0, at + 1).join("/"));
  return picomatch.isMatch(path, isFolder && !pattern.endsWith("**") ? leadingIn : [...leadingIn, pattern]);
}
