// Imports that led somewhere on the old side and lead nowhere on the new. No loader accepts those, so nothing has to run.

import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import type { ChangedFile } from "../../../compare/change/place.js";
import type { Both } from "../../../compare/side.js";
import { isRelative } from "../source/module-graph.js";
import { EVERYTHING } from "../source/outline.js";
import type { SourceFile } from "../source/source-file.js";
import type { SideSources } from "./side-sources.js";

export interface BrokenImport {
  file: string;
  line: number;
  code: string;
  cause: string;
}

/** In the changed files, and in those that import one, through any file that passes its exports on. */
export function brokenImports(changed: readonly ChangedFile[], sides: Both<SideSources>): BrokenImport[] {
  const oldPaths = new Map(changed.map(({ paths }) => [paths.new, paths.old]));
  const passing = sides.old.graph.reachedFrom(oldPaths.values(), (path) =>
    sides.old.importersOf(path).filter((each) => sides.old.graph.textOf(each)?.includes("export *")),
  );
  const importers = [...passing].flatMap((path) => sides.old.importersOf(path));
  const program = new Set(sides.new.program);
  return [...new Set([...oldPaths.keys(), ...importers])].flatMap((path) => {
    const oldPath = oldPaths.get(path) ?? path;
    if (!program.has(path)) return [];
    const known = new Set(faultsOf(sides.old, oldPath, sides.old).map(({ code }) => code));
    return faultsOf(sides.new, path, sides.old).filter(({ code }) => !known.has(code));
  });
}

function faultsOf(side: SideSources, path: string, old: SideSources): BrokenImport[] {
  const file = side.fileAt(path);
  const faults = (file?.imports ?? []).flatMap(({ specifier, imported, token, visit, variable }) => {
    const { start, end } = visit.owner ? visit.node : visit.statement;
    const code = file?.text.slice(start ?? 0, end ?? 0).replace(/\s+/g, " ") ?? "";
    const fault = (cause: string): BrokenImport[] => [{ file: path, line: token.line, code, cause }];
    const [target, ...others] = side.graph.resolve(specifier, path);
    if (target === undefined) {
      // A build or a generator may make what git does not hold.
      const wasThere =
        old.graph.resolve(specifier, path).length > 0 || (isRelative(specifier) && !isMade(side, path, specifier));
      return wasThere && !visit.attempt ? fault(`there is no module ${JSON.stringify(specifier)}`) : [];
    }
    // A compiler drops an import that only types use.
    const isDropped = file?.isTypeScript && file.usesOf(variable).length === 0;
    const isNamed = visit.node.type.endsWith("Specifier") && imported !== EVERYTHING && !isDropped;
    const isMissing = isNamed && others.length === 0 && hasExport(side, side.fileAt(target), imported) === false;
    return isMissing ? fault(`${target} does not export ${imported}`) : [];
  });
  return [...new Map(faults.map((each) => [`${each.code} ${each.cause}`, each])).values()];
}

function isMade({ graph }: SideSources, importer: string, specifier: string): boolean {
  const path = posix.join(posix.dirname(importer), specifier.replace(/\?.*/, ""));
  const isInGit = [...graph.files].some((each) => posix.dirname(each) === posix.dirname(path));
  return !isInGit || ["", ".js", ".ts", ".d.ts", ".json"].some((end) => existsSync(join(graph.top, path + end)));
}

/** Undefined where only running it would tell, as for CommonJS or a component. */
function hasExport(
  side: SideSources,
  file: SourceFile | undefined,
  name: string,
  through = new Set<SourceFile>(),
): boolean | undefined {
  const isModule =
    file?.scripts[0]?.program.sourceType === "module" && !/\bmodule\.exports\b|\bexport\s*=/.test(file.text);
  if (!file || !isModule || !/\.[cm]?[jt]sx?$/.test(file.path)) return undefined;
  if (through.has(file)) return false;
  through.add(file);
  if (file.units.some(({ exports }) => exports.includes(name))) return true;
  const passedOn = file.imports
    .filter(({ visit }) => visit.node.type === "ExportAllDeclaration" && name !== "default")
    .map(({ specifier }) => {
      const [target, ...others] = side.graph.resolve(specifier, file.path);
      return target === undefined || others.length > 0
        ? undefined
        : hasExport(side, side.fileAt(target), name, through);
    });
  if (passedOn.includes(true)) return true;
  // What is declared for the type checker alone has no unit.
  const isDeclared = new RegExp(`\\b(declare \\w+|namespace|type|interface)\\s+${name.replaceAll("$", "\\$")}\\b`).test(
    file.text,
  );
  return isDeclared || passedOn.includes(undefined) ? undefined : false;
}
