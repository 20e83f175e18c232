import { lstatSync, readdirSync, readlinkSync, statSync } from "node:fs";
import { repairable } from "../model/failure.js";
import type { Content } from "../model/observation.js";
import type { RulesVersion } from "../model/rules.js";
import type { Fallible } from "../model/run.js";
import { sorted } from "../text/order.js";
import { decodeName, encodeName } from "../util/file-names.js";
import { ifPresent, messageOf } from "../util/files.js";

export interface TreeReader {
  file(path: string | Buffer): Content;
  text(text: string | Buffer): Content;
}

const ENTRY_LIMIT = 100_000;

/** Everything in a folder: names, bytes and the executable bit. A link is its target, and is not followed. */
export function observeTree(root: string, read: TreeReader, rules: RulesVersion): Fallible<Map<string, Content>> {
  const tree = new Map<string, Content>();
  // Rules 1 read every byte that is not UTF-8 as U+FFFD.
  const decode = rules === 1 ? String : decodeName;
  const visit = (name: string): void => {
    const path = encodeName(name === "" ? root : `${root}/${name}`);
    const stats = ifPresent(() => (name === "" ? statSync(path) : lstatSync(path)));
    if (!stats) throw new Error(name === "" ? `${root} does not exist` : `${name} vanished, or its name is not UTF-8`);
    if (tree.size >= ENTRY_LIMIT) throw new Error("it has more than the limit of 100,000 entries");
    if (stats.isDirectory()) {
      const children = sorted(readdirSync(path, "buffer").map((child) => decode(child)));
      if (children.length === 0 && name !== "") tree.set(name, { ...read.text(""), form: "folder" });
      for (const child of children) visit(name === "" ? child : `${name}/${child}`);
    } else if (stats.isSymbolicLink()) {
      tree.set(name, { ...read.text(encodeName(decode(readlinkSync(path, "buffer")))), form: "symlink" });
    } else if (stats.isFile()) {
      tree.set(name || ".", { ...read.file(path), ...(stats.mode & 0o100 && { form: "executable" }) });
    } else {
      throw new Error(`${name || "it"} is a socket, pipe or device`);
    }
  };
  try {
    visit("");
    return { seen: tree };
  } catch (error) {
    return {
      failure: repairable(`its folder cannot be observed: ${messageOf(error)}`, "write plain, readable files there"),
    };
  }
}
