// A change to a JavaScript project: its places, and the source with the counters that witness them.

import { lstatSync } from "node:fs";
import { join, posix, relative } from "node:path";
import { filePlaces, isAsset, isForPeople } from "../../../compare/change/file-places.js";
import { type ChangedFile, type Place, wholeFile } from "../../../compare/change/place.js";
import { type Both, onBoth, SIDE_NAMES, type Side } from "../../../compare/side.js";
import { isTypeDeclaration } from "../../../coverage/file-kinds.js";
import { changedLinesOf } from "../../../diff/sequences.js";
import type { FileChange } from "../../../git/changes.js";
import { ifPresent } from "../../../util/files.js";
import { changedDependencies } from "../packages/changed-dependencies.js";
import { isInstallInput } from "../packages/locks.js";
import type { WatchedFile } from "../protocol.js";
import { apiIn } from "../source/counters.js";
import { isSource } from "../source/scripts.js";
import type { TestFiles } from "../tests/test-files.js";
import { dependencyPlaces, manifestPlaces } from "./package-places.js";
import { SideSources } from "./side-sources.js";
import { sourcePlaces } from "./source-places.js";
import { watch } from "./tables.js";

const MOST_IMPORTERS = 8;
/** What Yarn makes of a lockfile, where that is committed. */
const INSTALLED = /(^|\/)\.yarn\/(cache|install-state)/;
const CHECKING_OPTION =
  /^\s*("(strict\w*|no(Implicit(Any|This|Returns|Override)|Unused|Unchecked|Fallthrough|Property)\w*|exactOptional\w+|skip\w*LibCheck|allow(Unreachable|Unused)\w+|declaration\w*|types|lib|checkJs|forceConsistent\w+)":.*|\/[/*].*|)$/;
/** Each side's build makes these again, from source that is accounted for. */
const BUILT = /(^|\/)dist\//;

export class JavaScriptChange {
  readonly sources: Both<SideSources>;
  readonly places: Place[];
  /** The changed files that could alter what the program does. */
  readonly files: ChangedFile[];
  /** Those of them that are JavaScript or TypeScript. */
  readonly modules: ChangedFile[];
  /** The data files whose reading is to be reported. */
  readonly watched: WatchedFile[];
  /** For each side, the files to write there so that the witnesses report. */
  readonly counted: Both<Map<string, string>>;

  /** The sides must be as their builds left them. `isBuilt` says that there was a build. */
  constructor(sides: Both<Side>, tests: Both<TestFiles>, changes: readonly FileChange[], isBuilt: boolean) {
    const sources = onBoth((side) => new SideSources(side, tests[side]));
    const isNamed = (path: string): boolean => SIDE_NAMES.some((side) => sources[side].names(path));
    const isOfTests = ({ paths, texts }: ChangedFile): boolean =>
      Object.values(texts).some((text) => text !== undefined) &&
      SIDE_NAMES.every((side) => texts[side] === undefined || tests[side].isOfTests(paths[side])) &&
      // Imports show which source the program uses, but not which data it reads.
      (isSource(paths.new) || !isNamed(paths.new));
    const isHarmless = ({ paths }: ChangedFile): boolean =>
      Object.values(paths).every(
        (path) => isTypeDeclaration(path) || (isForPeople(path) && !isNamed(path)) || (isBuilt && BUILT.test(path)),
      );
    this.sources = sources;
    this.files = changes
      .map(({ path, renamedFrom }): ChangedFile => {
        const paths = { old: renamedFrom ?? path, new: path };
        return { paths, texts: onBoth((side) => sources[side].graph.textOf(paths[side])) };
      })
      .filter(
        (file) =>
          !isOfTests(file) && !isHarmless(file) && !onlyChecksTypes(file),
      );
    this.modules = this.files.filter(({ paths, texts }) => isSource(paths.new, texts.new ?? texts.old));
    const manifests = this.files.filter(({ paths }) => posix.basename(paths.new) === "package.json");
    const locks = this.files.filter(({ paths }) => isInstallInput(paths.new) || INSTALLED.test(paths.new));
    const others = this.files.filter((file) => ![this.modules, manifests, locks].some((some) => some.includes(file)));
    this.places = [
      ...sourcePlaces(this.modules, sources),
      ...manifests.flatMap((file) => manifestPlaces(file, sources, isBuilt)),
      ...(manifests.length + locks.length > 0 ? this.#dependencyPlaces(sides, locks) : []),
      ...others.flatMap((file) => filePlaces(file, isNamed(file.paths.new))),
      ...this.files.flatMap((file) => modePlaces(file, sides)),
    ];
    this.watched = [...others, ...manifests].flatMap((file) => this.#watch(file));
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

  #dependencyPlaces(sides: Both<Side>, locks: readonly ChangedFile[]): Place[] {
    // A lockfile says in its changed lines where a package comes from, and a patch in any line which one it patches.
    const text = locks.flatMap(({ paths, texts }) =>
      paths.new.endsWith(".patch")
        ? `${texts.old} ${texts.new} ${posix.basename(paths.new).replace(/[+@]\d.*|-npm-.*/, "")}`.replace(
            /^(?!diff|---).*\n/gm,
            "",
          )
        : changedLinesOf(texts.old ?? "", texts.new ?? "").filter(
            (line) => /git|file:|patch/.test(line) && !/github\.com\/sponsors/.test(line),
          ),
    );
    const changed = changedDependencies(
      onBoth((side) => sides[side].root),
      text.join("\n"),
    );
    return dependencyPlaces(changed, relative(sides.new.top, join(sides.new.root, "package.json")), this.sources.new);
  }

  /** A loader may turn JSON into a module without parsing it here, so the files that import it watch it too. */
  #watch({ paths }: ChangedFile): WatchedFile[] {
    const start = `entry:${paths.new}:`;
    const entries = this.places
      .flatMap(({ witnesses }) => witnesses)
      .flatMap((witness): WatchedFile["entries"] =>
        witness.startsWith(start) ? [[JSON.parse(witness.slice(start.length)), witness]] : [],
      );
    for (const side of entries.length > 0 ? SIDE_NAMES : []) {
      const sources = this.sources[side];
      const importers = sources.importersOf(paths[side]).filter((path) => !sources.tests.isOfTests(path));
      for (const file of importers.flatMap((path) => sources.fileAt(path) ?? [])) {
        for (const { specifier, visit, imported, local } of file.imports) {
          if (!sources.graph.resolve(specifier, file.path).includes(paths[side])) continue;
          const api = apiIn(file.isTypeScript);
          const table = imported === "default" ? local : `{${JSON.stringify(imported)}:${local}}`;
          const isUsed = file.usesOf(file.topLevel.get(local ?? "")).length > 0 && imported !== "*";
          sources.add(file, (insertions) => {
            if (Object(visit.node).callee?.name === "require") watch(insertions, file, visit.node, entries);
            else if (isUsed)
              insertions.insert(visit.statement.end, `;${api}&&${api}.watch(${table},${JSON.stringify(entries)});`);
          });
        }
      }
    }
    return [...new Set(Object.values(paths))].map((path) => ({ path, entries }));
  }
}

function onlyChecksTypes({ paths, texts }: ChangedFile): boolean {
  if (!/(^|\/)[jt]sconfig[\w.-]*\.json$/.test(paths.new) || texts.old === undefined || texts.new === undefined) return false;
  const [old = "", now = ""] = [texts.old, texts.new].map((text) => text.replace(/,?\s*$/gm, ""));
  return changedLinesOf(old, now).every((line) => CHECKING_OPTION.test(line));
}

/** No scenario can show who else starts a file. */
function modePlaces(file: ChangedFile, sides: Both<Side>): Place[] {
  const [old, now] = SIDE_NAMES.map(
    (side) => ifPresent(() => lstatSync(join(sides[side].top, file.paths[side])))?.mode,
  );
  const isLost = old !== undefined && now !== undefined && (old & ~now & 0o100) !== 0;
  return isLost ? [wholeFile(file, { kind: "code", group: "its mode", why: "it is no longer executable" })] : [];
}
