// A change to a JavaScript project: its places, and the source with the counters that witness them.

import { lstatSync } from "node:fs";
import { join, posix } from "node:path";
import { filePlaces, isAsset } from "../../../compare/change/file-places.js";
import { type ChangedFile, type Place, wholeFile } from "../../../compare/change/place.js";
import { type Both, onBoth, SIDE_NAMES } from "../../../compare/side.js";
import type { FileChange } from "../../../git/changes.js";
import { ifPresent } from "../../../util/files.js";
import { isInstallInput } from "../packages/locks.js";
import type { WatchedFile } from "../protocol.js";
import { isSource } from "../source/scripts.js";
import type { TestFiles } from "../tests/test-files.js";
import { dependencyPlaces } from "./dependency-places.js";
import { reportArguments } from "./exported-functions.js";
import { reportOperands } from "./operands.js";
import { manifestPlaces } from "./package-places.js";
import { programFiles } from "./program-files.js";
import { SideSources } from "./side-sources.js";
import { sourcePlaces } from "./source-places.js";
import { watchData } from "./watched-data.js";

const MOST_IMPORTERS = 8;
/** What Yarn makes of a lockfile, where that is committed. */
const INSTALLED = /(^|\/)\.yarn\/(cache|install-state)/;

export class JavaScriptChange {
  readonly sources: Both<SideSources>;
  readonly places: Place[];
  /** The changed files that could alter what the program does. */
  readonly files: ChangedFile[];
  /** Those of them that are JavaScript or TypeScript. */
  readonly modules: ChangedFile[];
  /** Those that decide which packages a side has. */
  readonly installInputs: ChangedFile[];
  /** The data files whose reading is to be reported. */
  readonly watched: WatchedFile[];
  /** For each side, the files to write there so that the witnesses report. */
  readonly counted: Both<Map<string, string>>;

  /** The sides must be as their builds left them. `isBuilt` says that there was a build. */
  constructor(tests: Both<TestFiles>, changes: readonly FileChange[], isBuilt: boolean) {
    const sources = onBoth((side) => new SideSources(side, tests[side]));
    this.sources = sources;
    this.files = programFiles(changes, sources, isBuilt);
    this.modules = this.files.filter(({ paths, texts }) => isSource(paths.new, texts.new ?? texts.old));
    const manifests = this.files.filter(({ paths }) => posix.basename(paths.new) === "package.json");
    const locks = this.files.filter(({ paths }) => isInstallInput(paths.new) || INSTALLED.test(paths.new));
    const others = this.files.filter((file) => ![this.modules, manifests, locks].some((some) => some.includes(file)));
    const dependencies = manifests.length + locks.length > 0 ? dependencyPlaces(locks, sources) : [];
    this.installInputs = [
      ...locks,
      ...manifests.filter(({ paths }) => dependencies.some(({ path }) => path === paths.new)),
    ];
    this.places = [
      ...sourcePlaces(this.modules, sources),
      ...manifests.flatMap((file) => manifestPlaces(file, sources, isBuilt)),
      ...dependencies,
      ...others.flatMap((file) => filePlaces(file, sources.new.names(file.paths.new))),
      ...this.files.flatMap((file) => modePlaces(file, sources)),
    ];
    this.watched = [...others, ...manifests].flatMap((file) => watchData(file, this.places, sources));
    for (const side of SIDE_NAMES)
      for (const file of this.modules.flatMap(({ paths }) => sources[side].fileAt(paths[side]) ?? []))
        reportArguments(sources[side], file);
    // The old side's runs are kept, so its text must not depend on which lines have changed.
    for (const file of this.modules.flatMap(({ paths }) => sources.new.fileAt(paths.new) ?? []))
      reportOperands(sources.new, file, this.places);
    this.counted = onBoth((side) => sources[side].counted());
  }

  /** The changed modules of each side, with their texts. */
  get texts(): Both<[path: string, text: string][]> {
    return onBoth((side) =>
      this.modules.flatMap(({ paths, texts }) => (texts[side] === undefined ? [] : [[paths[side], texts[side]]])),
    );
  }

  /** The changed modules, and some of the unchanged ones that import them. */
  get modulesToCall(): string[] {
    const { old, new: now } = this.sources;
    const importers = this.files
      .flatMap(({ paths }) => old.importersOf(paths.old))
      .filter((path) => now.program.includes(path));
    return [...new Set([...this.modules.map(({ paths }) => paths.new), ...importers.slice(0, MOST_IMPORTERS)])];
  }

  /** Whether something has changed that any scenario may feel without reporting it, such as a dependency. */
  get isEverywhere(): boolean {
    const isCounted = ({ paths, texts }: ChangedFile): boolean =>
      SIDE_NAMES.every((side) => texts[side] === undefined || this.counted[side].has(paths[side]));
    const isUnnamedImage = ({ paths }: ChangedFile): boolean =>
      isAsset(paths.new) && !this.sources.new.names(paths.new);
    return this.files.some((file) =>
      this.modules.includes(file) ? /\.config\.\w+$/.test(file.paths.new) || !isCounted(file) : !isUnnamedImage(file),
    );
  }
}

/** No scenario can show who else starts a file. */
function modePlaces(file: ChangedFile, sides: Both<SideSources>): Place[] {
  const [old, now] = SIDE_NAMES.map(
    (side) => ifPresent(() => lstatSync(join(sides[side].graph.top, file.paths[side])))?.mode,
  );
  const isLost = old !== undefined && now !== undefined && (old & ~now & 0o100) !== 0;
  return isLost ? [wholeFile(file, { kind: "code", group: "its mode", why: "it is no longer executable" })] : [];
}
