import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { FileChange } from "../git/changes.js";
import type { Project } from "../git/project.js";
import { isOwnState } from "../model/paths.js";
import { countOf, listOf } from "../text/phrases.js";
import { ifPresent } from "../util/files.js";
import { append } from "../util/lists.js";
import { isTestFile, isTypeDeclaration, mapAddressOf } from "./file-kinds.js";
import { SourceFile } from "./source-file.js";

/** The files to measure, and what must be said about those that are not among them. */
export interface Selection {
  sources: SourceFile[];
  notes: string[];
}

export function selectAll({ root }: Project, files: Iterable<string>): Selection {
  const sources = [...files].filter((path) => isCandidate(root, path) && !isTestFile(path));
  return { sources: sources.map((path) => new SourceFile(root, path)).filter((source) => !isBuilt(source)), notes: [] };
}

export function selectChanged({ root, prefix }: Project, changes: readonly FileChange[]): Selection {
  const sources: SourceFile[] = [];
  const remarks = new Map<string, string[]>();
  const remark = (what: string, path: string): void => append(remarks, what, path);

  for (const { path: fromTop, renamedFrom, lines, lostLines } of changes) {
    const path = fromTop.slice(prefix.length);
    if (!fromTop.startsWith(prefix)) remark("changed outside the project, and left out", fromTop);
    else if (isOwnState(path)) continue;
    else if (!ifPresent(() => lstatSync(join(root, path)))) remark("deleted, with no line left to run", path);
    else if (isTestFile(path)) remark("of tests, left out", path);
    else if (!isTypeDeclaration(path)) {
      if (renamedFrom) remark("renamed, of which only edited lines count", path);
      if (lines?.size === 0 && lostLines) remark("that only lost lines", path);
      if (lines?.size === 0) continue;
      const source = isCandidate(root, path) ? new SourceFile(root, path, lines) : undefined;
      if (!source) remark("left out as a link or a submodule", path);
      else if (isBuilt(source)) remark("built from other sources, and left out", path);
      else sources.push(source);
    }
  }
  return {
    sources,
    notes: [...remarks].map(([what, paths]) => `${countOf(paths.length, "file")} ${what}: ${listOf(paths)}`),
  };
}

function isCandidate(root: string, path: string): boolean {
  return (
    !isOwnState(path) && !isTypeDeclaration(path) && ifPresent(() => lstatSync(join(root, path)))?.isFile() === true
  );
}

function isBuilt(source: SourceFile): boolean {
  return source.kind === "javascript" && mapAddressOf(source.text) !== undefined;
}
