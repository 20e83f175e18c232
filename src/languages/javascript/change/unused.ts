// What only one side has and nothing else uses: on the new side it is new, and on the old side it was dead.

import { EVERYTHING, type Unit } from "../source/outline.js";
import type { SourceFile } from "../source/source-file.js";
import type { Use, Uses } from "./uses.js";

/** Tools load these by their names alone. */
const FOUND_BY_NAME = /(^|\/)\.|\.config\.|(^|\/)(middleware|instrumentation)\.\w+$/;

export class Unused {
  readonly #known = new Map<Unit, boolean>();

  /** `changed` has each changed file of this side, with the other side's version of it if there is one. */
  constructor(
    readonly uses: Uses,
    readonly changed: ReadonlyMap<SourceFile, SourceFile | undefined>,
  ) {}

  has(file: SourceFile, unit: Unit | undefined): boolean {
    if (this.#isUnusedFile(file)) return true;
    if (!unit || !this.changed.has(file)) return false;
    if (!this.#known.has(unit)) {
      // Two that only use each other are both unused.
      const before = new Map(this.#known);
      this.#known.set(unit, true);
      const isUnused = this.#isUnused(file, unit);
      if (!isUnused) for (const each of this.#known.keys()) if (!before.has(each)) this.#known.delete(each);
      this.#known.set(unit, isUnused);
    }
    return this.#known.get(unit) === true;
  }

  #isUnused(file: SourceFile, unit: Unit): boolean {
    const isNew = this.uses.side.name === "new";
    const others = this.changed.get(file)?.units ?? [];
    const isUnusedAt = ({ file: user, token }: Use): boolean => this.has(user, token.unit);
    if (unit.member !== undefined) {
      const outer = file.units.find(({ node }) => node === file.tokenOf.get(unit.node)?.visit?.statement);
      if (this.has(file, outer)) return true;
      const isOwn = isNew || unit.member.startsWith("#");
      return isOwn && !others.some(({ member }) => member === unit.member) && this.#mentionsOf(unit).every(isUnusedAt);
    }
    // Someone outside may have used an export, or a framework may look for it.
    if (!unit.isInert || unit.locals.length + unit.exports.length === 0 || (!isNew && unit.exports.length > 0))
      return false;
    const kept = new Set(file.units.flatMap(({ exports }) => exports));
    // It may be what takes the place of an export that is gone.
    if (unit.exports.length > 0 && others.some(({ exports }) => exports.some((name) => !kept.has(name)))) return false;
    const loadsOwn = file.imports.some(
      ({ token, specifier }) => token.unit === unit && this.uses.side.graph.resolve(specifier, file.path).length > 0,
    );
    // Loading a module may be what it was imported for.
    if (!isNew && loadsOwn) return false;
    const isShared = (key: "locals" | "exports"): boolean =>
      unit[key].some((name) => name !== EVERYTHING && others.some((other) => other[key].includes(name)));
    if (unit.exports.includes(EVERYTHING)) return this.#passesOnOnlyNew(file, unit);
    return !isShared("locals") && !isShared("exports") && this.uses.of(file, unit).every(isUnusedAt);
  }

  #passesOnOnlyNew(file: SourceFile, unit: Unit): boolean {
    const { side } = this.uses;
    const specifier = file.imports.find(({ token }) => token.unit === unit)?.specifier ?? "";
    const [target] = side.graph.resolve(specifier, file.path).flatMap((path) => side.fileAt(path) ?? []);
    return target !== undefined && this.#isAdded(target);
  }

  /** A method may be called on anything, so every property of its name counts. */
  #mentionsOf({ member = "", node }: Unit): Use[] {
    const { side } = this.uses;
    const name = member.replace("#", "");
    return side.program
      .filter((path) => side.graph.textOf(path)?.includes(member))
      .flatMap((path) => side.fileAt(path) ?? [])
      .flatMap((file) =>
        file.tokens
          .filter(
            ({ visit, unit, text }) =>
              unit?.node !== node && (visit ? text.includes(`"${name}"`) : text.includes(name)),
          )
          .map((token) => ({ file, token })),
      );
  }

  #isUnusedFile(file: SourceFile, through = new Set([file])): boolean {
    const { side } = this.uses;
    if (!this.#isAdded(file) || FOUND_BY_NAME.test(file.path)) return false;
    const isUnusedImporter = (path: string): boolean => {
      const importer = side.tests.isOfTests(path) ? file : side.fileAt(path);
      return importer !== undefined && (through.has(importer) || this.#isUnusedFile(importer, through.add(importer)));
    };
    const importers = side.importersOf(file.path);
    return importers.length > 0 ? importers.every(isUnusedImporter) : !side.names(file.path);
  }

  #isAdded(file: SourceFile): boolean {
    return this.uses.side.name === "new" && this.changed.has(file) && this.changed.get(file) === undefined;
  }
}
