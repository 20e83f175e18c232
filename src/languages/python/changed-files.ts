// Sorts the changed files by what they are to the Python in a project.

import { basename } from "node:path";
import type { ChangedFile } from "../../compare/change/place.js";
import { type Both, SIDE_NAMES } from "../../compare/side.js";
import { isPython, type PythonFiles } from "./files.js";

/**
 * `data` is what the program names, and what nothing else would take for a part of it, such as a template in Markdown.
 * The program may read what is `other` too.
 */
export type Role = "program" | "tests" | "data" | "other" | "unrelated";

const OF_JAVASCRIPT = /\.([cm]?[jt]sx?|vue|svelte)$|(^|\/)package(-lock)?\.json$/;

export function roleOf({ paths, texts }: ChangedFile, files: Both<PythonFiles>): Role {
  const name = basename(paths.new);
  const isOfTests = SIDE_NAMES.every((side) => texts[side] === undefined || files[side].isOfTests(paths[side]));
  if (isPython(name)) return isOfTests ? "tests" : "program";
  if (OF_JAVASCRIPT.test(paths.new)) return "unrelated";
  const isProse = /\.(md|rst)$/.test(name);
  const isNamed =
    !/^(README|CHANGE|HISTORY)/.test(name) && files.new.program.some((path) => files.new.textOf(path).includes(name));
  if (isNamed && (isProse || isOfTests || texts.old === undefined)) return "data";
  return isOfTests ? "tests" : isProse ? "unrelated" : "other";
}
