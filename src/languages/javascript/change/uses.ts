// Loading a module compares its top level only through the code that uses it. This finds that code, across files.

import { type Witness, witnessOf } from "../../../compare/change/place.js";
import { isFunction } from "../../../coverage/outline/syntax.js";
import { EVERYTHING, type Unit } from "../source/outline.js";
import { LOADED, type SourceFile, type Token } from "../source/source-file.js";
import { handlersOf } from "./handlers.js";
import type { SideSources } from "./side-sources.js";

export interface Use {
  file: SourceFile;
  token: Token;
}

/** Any one use is enough, and each file has to be parsed and counted. */
const MOST_IMPORTERS = 25;

export class Uses {
  constructor(readonly side: SideSources) {}

  /** What shows that this token was compared. */
  witnessesOf(use: Use, seen = new Set<Unit>()): Witness[] {
    const { file, token } = use;
    const { counter, unit } = token;
    if (counter === undefined) return [];
    if (counter !== LOADED || !unit) return [this.side.witness(file, counter)];
    const functions = functionsNear(use);
    if (functions.length > 0) return functions.map((each) => this.side.witness(file, each.counter ?? LOADED));
    const handlers = handlersOf(this.side, file, unit);
    if (handlers.length > 0) return handlers.map((each) => this.side.witness(each.file, each.token.counter ?? LOADED));
    if (seen.has(unit)) return [];
    seen.add(unit);
    const uses = this.of(file, unit);
    const outside = unit.exports.flatMap((name) => [witnessOf.export(name), ...this.#testsUsing(file.path, name)]);
    if (uses.length + outside.length === 0) return [this.side.witness(file, LOADED)];
    return [...new Set([...outside, ...uses.flatMap((each) => this.witnessesOf(each, seen))])];
  }

  /** Where the program uses what a unit declares or exports. */
  of(file: SourceFile, unit: Unit): Use[] {
    const inside = unit.locals
      .flatMap((name) => file.usesOf(file.topLevel.get(name)))
      .filter(({ visit }) => !visit || !contains(unit.node, visit.node))
      .map((token) => ({ file, token }));
    return [...inside, ...unit.exports.flatMap((name) => this.ofExport(file.path, name))];
  }

  ofExport(path: string, name: string, through = new Set([path])): Use[] {
    const { graph, tests } = this.side;
    const importers = this.side.importersOf(path).filter((each) => !tests.isOfTests(each) && this.#mayUse(each, name));
    return importers.slice(0, MOST_IMPORTERS).flatMap((importer) => {
      const isMeant = (specifier: string): boolean => graph.resolve(specifier, importer).includes(path);
      const isPassedOn = /export \*|exports\s*=\s*require/.test(graph.textOf(importer) ?? "");
      const further = isPassedOn && !through.has(importer) ? this.ofExport(importer, name, through.add(importer)) : [];
      return [...this.ofImport(importer, isMeant, name), ...further];
    });
  }

  /** Where one file uses this export of the modules that it imports by a fitting specifier. */
  ofImport(importer: string, isMeant: (specifier: string) => boolean, name: string): Use[] {
    const file = this.side.fileAt(importer);
    if (!file) return [];
    const tokens = file.imports.flatMap(({ specifier, imported, variable, token }) => {
      if (!isMeant(specifier) || token.unit?.exports.includes(EVERYTHING)) return [];
      const uses = variable
        ? file.usesOf(variable).filter((use) => use.line !== token.line || use.unit !== token.unit)
        : [token];
      if (imported === name || name === EVERYTHING) return uses;
      // CommonJS has one object, which is both the whole module and its default.
      if (imported !== EVERYTHING && imported !== "default") return name === "default" ? uses : [];
      return name === "default" ? uses : uses.filter((use) => (memberReadBy(use) ?? name) === name);
    });
    return tokens.map((token) => ({ file, token }));
  }

  #mayUse(importer: string, name: string): boolean {
    const text = this.side.graph.textOf(importer) ?? "";
    return name === "default" || name === EVERYTHING || text.includes(name) || /\* (as|from)|require\(/.test(text);
  }

  #testsUsing(path: string, name: string): Witness[] {
    const { tests, graph } = this.side;
    const isWhole = name === "default" || name === EVERYTHING;
    const leading = isWhole
      ? this.side.importersOf(path)
      : graph.reachedFrom([path], (at) => [...this.side.importersOf(at)]);
    const naming = [...leading].filter(
      (each) =>
        tests.isOfTests(each) &&
        (isWhole || new RegExp(`\\b${name.replaceAll("$", "\\$")}\\b`).test(graph.textOf(each) ?? "")),
    );
    const users = graph.reachedFrom(naming, (at) => [...this.side.importersOf(at)]);
    return tests.tests.filter((test) => users.has(test)).map(witnessOf.test);
  }
}

/** The functions that a token of the top level is there to name or to hand over, as the path of a route is. */
function functionsNear({ file, token }: Use): Token[] {
  for (let at = token.visit; at; at = at.above) {
    const holder = file.tokenOf.get(at.node);
    const isEntry = /^(ObjectProperty|ClassProperty)$/.test(at.node.type);
    if (!holder || !(isEntry || at.node === token.unit?.node)) continue;
    const parts = [holder, ...file.partsOf(holder)];
    const functions = parts.filter(({ visit }) => visit && !visit.owner && isFunction(visit.node));
    if (functions.length > 0 || at.node === token.unit?.node) return functions;
  }
  return [];
}

function memberReadBy({ visit }: Token): string | undefined {
  const { object, property, computed } = Object(visit?.parent);
  return object === visit?.node && property && !computed ? property.name : undefined;
}

function contains(outer: Unit["node"], inner: Unit["node"]): boolean {
  return (outer.start ?? 0) <= (inner.start ?? 0) && (inner.end ?? 0) <= (outer.end ?? 0);
}
