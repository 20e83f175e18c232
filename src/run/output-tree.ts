import { lstatSync, readdirSync, readlinkSync, statSync } from "node:fs";
import { repairable } from "../model/failure.js";
import type { Content } from "../model/observation.js";
import type { Fallible } from "../model/run.js";
import { sorted } from "../text/order.js";
import { ifPresent, messageOf } from "../util/files.js";

export interface TreeReader {
  file(path: string): Content;
  text(text: string): Content;
}

const ENTRY_LIMIT = 100_000;

/** Everything in a folder: names, bytes and the executable bit. A link is its target, and is not followed. */
export function observeTree(root: string, read: TreeReader): Fallible<Map<string, Content>> {
  const tree = new Map<string, Content>();
  const visit = (path: string, name: string): void => {
    const stats = ifPresent(() => (name === "" ? statSync(path) : lstatSync(path)));
    if (!stats) throw new Error(name === "" ? `${root} does not exist` : `${name} vanished, or its name is not UTF-8`);
    if (tree.size >= ENTRY_LIMIT) throw new Error("it has more than the limit of 100,000 entries");
    if (stats.isDirectory()) {
      const children = sorted(readdirSync(path));
      if (children.length === 0 && name !== "") tree.set(name, { ...read.text(""), form: "folder" });
      for (const child of children) visit(`${path}/${child}`, name === "" ? child : `${name}/${child}`);
    } else if (stats.isSymbolicLink()) {
      tree.set(name, { ...read.text(readlinkSync(path)), form: "symlink" });
    } else if (stats.isFile()) {
      tree.set(name || ".", { ...read.file(path), ...(stats.mode & 0o100 && { form: "executable" }) });
    } else {
      throw new Error(`${name || "it"} is a socket, pipe or device`);
    }
  };
  try {
    visit(root, "");
    return { seen: tree };
  } catch (error) {
    return {
      failure: repairable(`its folder cannot be observed: ${messageOf(error)}`, "write plain, readable files there"),
    };
  }
}
