// The places of the dependencies that have changed. Each is compared through the code that uses it.

import { join, posix } from "node:path";
import type { ChangedFile, Place } from "../../../compare/change/place.js";
import { type Both, onBoth } from "../../../compare/side.js";
import { changedLinesOf } from "../../../diff/sequences.js";
import { changedDependencies } from "../packages/changed-dependencies.js";
import { EVERYTHING } from "../source/outline.js";
import { LOADED } from "../source/source-file.js";
import type { SideSources } from "./side-sources.js";
import { Uses } from "./uses.js";

const MOST_IMPORTERS = 25;

/** Of every package in the repository. `locks` are the changed lockfiles and patches. */
export function dependencyPlaces(locks: readonly ChangedFile[], sides: Both<SideSources>): Place[] {
  const { graph, tests } = sides.new;
  const sources = locks.flatMap(sourcesNamedIn).join("\n");
  const manifests = [...graph.files].filter(
    (path) => posix.basename(path) === "package.json" && !tests.isOfTests(path),
  );
  return manifests.flatMap((path) => {
    const roots = onBoth((side) => join(sides[side].graph.top, posix.dirname(path)));
    return [...changedDependencies(roots, sources)].map(([name, { text, isForUsers }]): Place => {
      const importers = importersOfPackage(sides.new, name).slice(0, MOST_IMPORTERS);
      const line = (graph.textOf(path) ?? "").split("\n").findIndex((each) => each.includes(`"${name}"`)) + 1;
      return {
        ...{ path, line: line || undefined, group: name, text, why: `no scenario ran code that uses ${name}` },
        // One that no source imports is a tool, unless it is for the package's users.
        kind: importers.length > 0 || isForUsers ? "code" : "harmless",
        witnesses: [...new Set(importers.flatMap((importer) => witnessesOfUse(sides.new, importer, name)))],
      };
    });
  });
}

export function importersOfPackage({ program, graph }: SideSources, name: string): string[] {
  return program.filter(
    (path) => !/\.config\.\w+$/.test(path) && graph.linksOf(path).specifiers.some((each) => isPackage(each, name)),
  );
}

/** Other code can come under the same version. A patch names its package, and a lockfile says where one comes from. */
function sourcesNamedIn({ paths, texts }: ChangedFile): string[] {
  const lines = changedLinesOf(texts.old ?? "", texts.new ?? "");
  if (!paths.new.endsWith(".patch")) return lines.filter((line) => /\bgit[+:@]|codeload|\bfile:|patch/.test(line));
  const name = posix.basename(paths.new).replace(/[+@]\d.*|-npm-.*|\.patch$/, "");
  return [name.replace(/^(@[^+_-]+)(\+|__|-)/, "$1/"), lines.join().replace(/\W/g, "")];
}

function witnessesOfUse(side: SideSources, importer: string, name: string): string[] {
  const uses = new Uses(side);
  const file = side.fileAt(importer);
  // A module that only passes the package on is used by whatever uses it, and may be an entry point.
  const isPassing = file?.imports.some(
    ({ specifier, token }) => isPackage(specifier, name) && token.unit?.exports.length,
  );
  return [
    ...uses
      .ofImport(importer, (specifier) => isPackage(specifier, name), EVERYTHING)
      .flatMap((use) => uses.witnessesOf(use)),
    ...(file && isPassing ? [side.witness(file, LOADED)] : []),
  ];
}

function isPackage(specifier: string, name: string): boolean {
  return `${specifier}/`.startsWith(`${name}/`);
}
