import { statSync } from "node:fs";
import { relative } from "node:path";
import { eachMapping, TraceMap } from "@jridgewell/trace-mapping";
import { ifPresent, realPathOf } from "../../util/files.js";
import { append } from "../../util/lists.js";
import { isTypeScript } from "../file-kinds.js";
import type { Position } from "../outline/positions.js";
import type { SourceFile } from "../source-file.js";
import { placeCompiled } from "./compiled-sites.js";
import { pathOf, type Script } from "./script.js";
import { SiteOffsets } from "./site-offsets.js";

type Mapped = NonNullable<ReturnType<Script["map"]>>;
/** For each line of a source: its mapped columns, each with an offset in the script. */
type Columns = Map<number, [column: number, offset: number][]>;

/** Finds the sources in the scripts that ran, directly or through their source maps. */
export class SourceLocator {
  /** Built files that ran with no source map. Any source may be in one. */
  readonly opaque = new Set<string>();
  /** Whether any TypeScript has been traced, which shows that the build can be. */
  tracedTypeScript = false;
  readonly #sources: Map<string, SourceFile>;
  readonly #placements = new Map<string, SiteOffsets[]>();

  /** `known` are the project's files that git does not ignore. */
  constructor(
    readonly root: string,
    sources: readonly SourceFile[],
    readonly known: ReadonlySet<string>,
  ) {
    this.#sources = new Map(sources.map((source) => [source.file, source]));
  }

  /** Whether a script is already known to hold none of the sources. */
  isIdle({ key }: Script): boolean {
    return this.#placements.get(key)?.length === 0;
  }

  /** Whether it is in the project, and no installed package. */
  isOwn({ path }: Script): boolean {
    return !/^\.\.\/|(^|\/)node_modules\//.test(relative(this.root, path));
  }

  placementsIn(script: Script): SiteOffsets[] {
    const placements = this.#placements.get(script.key) ?? this.#place(script);
    this.#placements.set(script.key, placements);
    return placements;
  }

  #place(script: Script): SiteOffsets[] {
    const mapped = script.map();
    if (mapped) return this.#throughMap(script, mapped);
    const [source, path] = [this.#sources.get(script.path), relative(this.root, script.path)];
    const isOwn = this.isOwn(script);
    if (isOwn && !this.known.has(path)) this.opaque.add(path);
    else if (isOwn && /\.[cm]?ts$/.test(path)) this.tracedTypeScript = true;
    if (!source?.isScript) return [];
    const shift = shiftOf(script, source);
    if (shift !== undefined) return [new SiteOffsets(source, ({ index }) => [index + shift])];
    source.whyUnmeasured ??= "was transformed before it ran, with no source map; have the loader write inline maps";
    return [];
  }

  #throughMap(script: Script, { data, lines, address }: Mapped): SiteOffsets[] {
    const map = new TraceMap(data, address);
    const wanted = new Map<string | null, { source: SourceFile; columns: Columns }>();
    for (const [at, url] of map.resolvedSources.entries()) {
      const file = realPathOf(pathOf(url) ?? "/");
      this.tracedTypeScript ||= isTypeScript(file) && this.known.has(relative(this.root, file));
      const source = this.#sources.get(file);
      if (!source || !(source.isScript || script.text)) continue;
      if (isCurrent(source, map.sourcesContent?.[at], script.path)) wanted.set(url, { source, columns: new Map() });
      else
        source.whyUnmeasured ??= `has changed since it was built into ${relative(this.root, script.path)}; rebuild, and make the build the [setup] of vise.toml`;
    }
    if (wanted.size === 0) return [];

    eachMapping(map, ({ source, originalLine, originalColumn, generatedLine, generatedColumn }) => {
      const columns = wanted.get(source)?.columns;
      if (!columns || originalLine === null) return;
      const place: [number, number] = [originalColumn, lines.startOf(generatedLine) + generatedColumn];
      append(columns, originalLine, place);
    });
    return [...wanted].flatMap(([url, { source, columns }]) =>
      source.isScript
        ? new SiteOffsets(source, (at) => offsetsOf(at, columns))
        : (placeCompiled(source, url, script.text?.() ?? "", map) ?? []),
    );
  }
}

/** A build may leave out the mapping for a keyword or a bracket. The next one on the line then stands for it. */
function offsetsOf({ line, column }: Position, columns: Columns): number[] {
  const places = columns.get(line) ?? [];
  const distance = ([mapped]: [number, number]): number => (mapped >= column ? mapped - column : 2 ** 30 - mapped);
  const least = places.reduce((least, place) => Math.min(least, distance(place)), Infinity);
  return places.filter((place) => distance(place) === least).map(([, offset]) => offset);
}

/** How far V8's offsets are from the source's, if the script is that source. */
function shiftOf({ counts, text: ran }: Script, { text, file }: SourceFile): number | undefined {
  const ends = counts.functions.map(({ ranges }) => ranges[0]?.endOffset ?? 0);
  const extra = (ran?.().length ?? ends.reduce((most, end) => Math.max(most, end), 0)) - text.length;
  // `require` keeps a byte-order mark.
  if (extra === 0 || extra === 1) return extra;
  // Node blanks out types in place, and appends the file's name.
  return [file, counts.url].some((name) => extra === `\n\n//# sourceURL=${name}`.length) ? 0 : undefined;
}

function isCurrent({ text, file }: SourceFile, content: string | null | undefined, built: string): boolean {
  const plain = (text: string): string => text.replace(/^\uFEFF|\r/g, "");
  if (typeof content === "string") return plain(content) === plain(text);
  return statSync(file).mtimeMs <= (ifPresent(() => statSync(built))?.mtimeMs ?? Infinity);
}
