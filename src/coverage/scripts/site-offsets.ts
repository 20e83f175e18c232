import type { Profiler } from "node:inspector";
import { countBelow } from "../line-index.js";
import type { Position } from "../outline/positions.js";
import type { Outline } from "../outline/sites.js";
import type { SourceFile } from "../source-file.js";
import { doubtedSites } from "./doubted-sites.js";
import type { CountAt, ExitCounter } from "./exit-counter.js";

/** Where the sites of one source are in one script. */
export class SiteOffsets {
  readonly #offsets = new Map<Position, readonly number[]>();

  /**
   * `offsetsOf` gives none for a place that the build has dropped, and several for one that it has copied. If the
   * outline is of the compiled script, `numbers` has the source's site for each of its own that maps back.
   */
  constructor(
    readonly source: SourceFile,
    readonly offsetsOf: (at: Position) => readonly number[],
    readonly outline: Outline = source.outline,
    readonly numbers: readonly (number | undefined)[] = [...outline.sites.keys()],
  ) {}

  /** The source's sites that ran, by their number. `ranges` must come from `rangesOf`. */
  sitesRun(ranges: readonly Profiler.CoverageRange[], exits: ExitCounter): number[] {
    const countAt = this.#counter(ranges);
    const doubted = doubtedSites(this.outline, countAt, exits);
    const ran = new Map<number, boolean>();
    for (const [own, { at }] of this.outline.sites.entries()) {
      const number = this.numbers[own];
      if (number !== undefined)
        ran.set(number, ran.get(number) !== false && !doubted.has(own) && (!at || countAt(at) > 0));
    }
    return [...ran.keys()].filter((number) => ran.get(number));
  }

  /** A place that was copied has the least of its counts. */
  #counter(ranges: readonly Profiler.CoverageRange[]): CountAt {
    const countAt = countsByOffset(ranges);
    return (at) => {
      if (!at) return 0;
      const offsets = this.#offsets.get(at) ?? this.offsetsOf(at);
      this.#offsets.set(at, offsets);
      const least = offsets.reduce((least, offset) => Math.min(least, countAt(offset)), Infinity);
      return offsets.length > 0 ? least : 0;
    };
  }
}

/** `ranges` must come from `rangesOf`. */
export function countsByOffset(ranges: readonly Profiler.CoverageRange[]): (offset: number) => number {
  const bounds = [...new Set(ranges.flatMap((range) => [range.startOffset, range.endOffset]))].sort((a, b) => a - b);
  const stretchAt = (offset: number): number => countBelow(bounds, offset + 1);
  const counts = new Float64Array(bounds.length + 1);
  for (const { startOffset, endOffset, count } of ranges)
    counts.fill(count, stretchAt(startOffset), stretchAt(endOffset));
  return (offset) => counts[stretchAt(offset)] ?? 0;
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
