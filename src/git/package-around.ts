// Where no manifest says what the project is, it is the package that the user is in.

import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { MANIFEST } from "../model/paths.js";
import { readPackage } from "../util/package-json.js";
import type { Project } from "./project.js";

export function packageAround(project: Project, cwd = "."): Project {
  if (existsSync(join(project.root, MANIFEST))) return project;
  const root = packageOf(project.top, realpathSync.native(cwd));
  return root === project.top ? project : { ...project, root, prefix: `${relative(project.top, root)}/` };
}

export function packageOf(top: string, folder: string): string {
  return folder.length <= top.length || isPackage(folder) ? folder : packageOf(top, dirname(folder));
}

/** A package.json with no name, as one that only sets "type", makes no package. */
function isPackage(folder: string): boolean {
  return Boolean(readPackage(folder)?.name) || existsSync(join(folder, "pyproject.toml"));
}
