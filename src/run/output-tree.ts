import { lstatSync, readdirSync, readlinkSync, statSync } from "node:fs";
import { repairable } from "../model/failure.js";
import type { Content } from "../model/observation.js";
import type { RulesVersion } from "../model/rules.js";
import type { Fallible } from "../model/run.js";
import { Capture } from "../process/capture.js";
import { sorted } from "../text/order.js";
import { decodeName, encodeName } from "../util/file-names.js";
import { ifPresent, messageOf } from "../util/files.js";

export interface TreeEntry {
  name: string;
  form?: "folder" | "symlink" | "executable" | undefined;
  /** Reads it, and holds at most `limit` bytes. */
  capture(limit: number): Capture;
}

export interface TreeReader {
  /** The entries in the order in which to read them, each with the name that is frozen. */
  named(entries: readonly TreeEntry[]): Iterable<[string, TreeEntry]>;
  content(entry: TreeEntry): Content;
}

const ENTRY_LIMIT = 100_000;

/** Everything in a folder: names, bytes and the executable bit. A link is its target, and is not followed. */
export function observeTree(root: string, read: TreeReader, rules: RulesVersion): Fallible<Map<string, Content>> {
  const entries: TreeEntry[] = [];
  // Rules 1 read every byte that is not UTF-8 as U+FFFD.
  const decode = rules === 1 ? String : decodeName;
  const visit = (name: string): void => {
    const path = encodeName(name === "" ? root : `${root}/${name}`);
    const stats = ifPresent(() => (name === "" ? statSync(path) : lstatSync(path)));
    if (!stats) throw new Error(name === "" ? `${root} does not exist` : `${name} vanished, or its name is not UTF-8`);
    if (entries.length >= ENTRY_LIMIT) throw new Error("it has more than the limit of 100,000 entries");
    if (stats.isDirectory()) {
      const children = sorted(readdirSync(path, "buffer").map((child) => decode(child)));
      if (children.length === 0 && name !== "")
        entries.push({ name, form: "folder", capture: (limit) => Capture.of("", limit) });
      for (const child of children) visit(name === "" ? child : `${name}/${child}`);
    } else if (stats.isSymbolicLink()) {
      const target = encodeName(decode(readlinkSync(path, "buffer")));
      entries.push({ name, form: "symlink", capture: (limit) => Capture.of(target, limit) });
    } else if (stats.isFile()) {
      const form = stats.mode & 0o100 ? "executable" : undefined;
      entries.push({ name: name || ".", form, capture: (limit) => Capture.ofFile(path, limit) });
    } else {
      throw new Error(`${name || "it"} is a socket, pipe or device`);
    }
  };
  try {
    visit("");
    const tree = new Map<string, Content>();
    for (const [name, entry] of read.named(entries)) tree.set(name, read.content(entry));
    return { seen: tree };
  } catch (error) {
    return {
      failure: repairable(`its folder cannot be observed: ${messageOf(error)}`, "write plain, readable files there"),
    };
  }
}
