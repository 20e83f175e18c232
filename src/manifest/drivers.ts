// A driver is a script that a probe runs to call the code under test. An edit to it can hide any change, so it belongs
// in deps. The code under test must stay out of them, and only names and habits tell the two apart.

import { posix } from "node:path";
import { canonical } from "../model/paths.js";
import { shellWords } from "../text/shell-words.js";
import { programsOf } from "./programs.js";
import { entryPointsOf, importsOf, sourceText } from "./source-files.js";

const DRIVER_NAME = /(?:^|[/._-])(?:probes?|drive|drivers?|harness|wrappers?|tests?|e2e)(?:[/._-]|$)/i;
const PROBE_FOLDER = /(?:^|\/)(?:probes?|harness|_*tests?_*|e2e)\//i;
const HELPER_NAME = /(?:^|[/._-])(?:run|runner|wrap|checks?|scripts?)(?:[/._-]|$)/i;
const PRODUCT_FOLDER = /(?:^|\/)(?:src|lib|bin|dist|build)\//;
const CALLS_OTHER_CODE = /\b(?:child_process|execa|subprocess|os\/exec|Open3|system\(|sys\.path)/;

/** The drivers of a command whose names leave little doubt, with the helpers that they import from a folder of probes. */
export function evidentDrivers(root: string, run: string): string[] {
  const drivers = new Set(programsOf(root, run).filter((path) => DRIVER_NAME.test(path) && !isProduct(root, path)));
  for (const driver of drivers) {
    for (const path of importsOf(root, driver)) {
      if (PROBE_FOLDER.test(path) && !path.startsWith("../") && !isProduct(root, path)) drivers.add(path);
    }
  }
  return [...drivers];
}

/** The evident drivers, and the scripts that behave like one. */
export function likelyDrivers(root: string, run: string): string[] {
  const programs = programsOf(root, run);
  const words = shellWords(run).map((word) => canonical(word.replace(/^\$\{?VISE_ROOT\}?\//, "")));
  return [
    ...new Set([
      ...evidentDrivers(root, run),
      ...programs.filter((path) => !isProduct(root, path) && handsOver(root, path)),
      ...[...words, ...programs].filter((path) => isShellWrapper(root, path)),
    ]),
  ];
}

function isProduct(root: string, path: string): boolean {
  if (PRODUCT_FOLDER.test(path) && !PROBE_FOLDER.test(path)) return true;
  for (let folder = posix.dirname(path); ; folder = posix.dirname(folder)) {
    if (entryPointsOf(root, folder).includes(path)) return true;
    if (folder === ".") return false;
  }
}

/** It knows of vise, or it is named like a helper and calls other code. */
function handsOver(root: string, path: string): boolean {
  const text = sourceText(root, path);
  if (/\bVISE_/.test(text)) return true;
  return HELPER_NAME.test(path) && (CALLS_OTHER_CODE.test(text) || importsOf(root, path).length > 0);
}

/** A shell script may be the code under test itself. A wrapper is named like one, or hands over to something else. */
function isShellWrapper(root: string, path: string): boolean {
  if (posix.isAbsolute(path) || path.startsWith("../")) return false;
  const text = sourceText(root, path);
  if (text === "" || (!/\.(ba|z)?sh$/.test(path) && !/^#!.*\b(ba|da|z)?sh\b/.test(text))) return false;
  const startsAnother = /\bVISE_|^\s*(exec|node|python3?|ruby|java|go|sh|bash|\.\/\S+)\s/m.test(text);
  return startsAnother || /probe|wrap|harness|run|check|test|scripts?\//i.test(path);
}
