import type { Profiler } from "node:inspector";
import { countBelow } from "../line-index.js";
import type { SourceFile } from "../source-file.js";

/** Where the sites of one source are in one script. */
export class SiteOffsets {
  readonly #offsets: number[];
  /** The site of each offset. */
  readonly #sites: number[];
  readonly #hoisted: number[] = [];

  /** `offsetsOf` gives none for a site that the build has dropped, and several for one that it has copied. */
  constructor(
    readonly source: SourceFile,
    offsetsOf: (at: NonNullable<SourceFile["sites"][number]["at"]>) => readonly number[],
  ) {
    const places: [offset: number, site: number][] = [];
    for (const [site, { at }] of source.sites.entries()) {
      if (at) for (const offset of offsetsOf(at)) places.push([offset, site]);
      else this.#hoisted.push(site);
    }
    places.sort(([a], [b]) => a - b);
    this.#offsets = places.map(([offset]) => offset);
    this.#sites = places.map(([, site]) => site);
  }

  /** The sites that ran, by their number. `ranges` must come from `rangesOf`. */
  sitesRun(ranges: readonly Profiler.CoverageRange[]): number[] {
    const ran = new Uint8Array(this.#offsets.length);
    for (const { startOffset, endOffset, count } of ranges) {
      ran.fill(Number(count > 0), countBelow(this.#offsets, startOffset), countBelow(this.#offsets, endOffset));
    }
    const missed = new Set(this.#sites.filter((_, at) => !ran[at]));
    return [...this.#hoisted, ...this.#sites.filter((site) => !missed.has(site))];
  }
}

/** Outer ranges before inner ones, so that the last one around an offset has its count. */
export function rangesOf({ functions }: Profiler.ScriptCoverage): Profiler.CoverageRange[] {
  return (
    functions
      // This one spans the instance fields between the static ones, which do not run with it.
      .flatMap(({ functionName, ranges }) => (functionName === "<static_initializer>" ? ranges.slice(1) : ranges))
      .sort((a, b) => a.startOffset - b.startOffset || b.endOffset - a.endOffset || b.count - a.count)
  );
}
