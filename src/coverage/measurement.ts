import { sorted } from "../text/order.js";
import { listOf } from "../text/phrases.js";
import type { Collector } from "./collector.js";
import { isComponent } from "./file-kinds.js";
import type { LineState, LineStates } from "./line-states.js";
import type { SourceFile } from "./source-file.js";

/** What came of the lines that were asked about. */
export interface LineCoverage {
  /** The state of each counted line, in order. A file with no such line is not here. */
  files: Map<SourceFile, LineStates>;
  /** With the reason, which follows the path in a sentence. A file that is not code needs none. */
  unmeasured: Map<SourceFile, string | undefined>;
  /** The files in which none of the lines counts. */
  uncounted: SourceFile[];
}

/** `isData` tells the files that are no code of the program's, unless they turn out to have run. */
export function measure(
  sources: readonly SourceFile[],
  collector: Collector,
  isData: (source: SourceFile) => boolean,
): LineCoverage {
  const { files, unmeasured, uncounted }: LineCoverage = { files: new Map(), unmeasured: new Map(), uncounted: [] };
  for (const source of sources) {
    const hasData = collector.depths.has(source) || collector.hits.has(source);
    if (!hasData && isData(source)) continue;
    const states = [...statesOf(source, collector)].filter(([line]) => source.asks(line)).sort(([a], [b]) => a - b);
    if (!hasData && !source.isScript) {
      unmeasured.set(source, source.kind === "code" ? whyNoData(source) : undefined);
    } else if (source.sites.length === 0 && source.whyUnmeasured) {
      unmeasured.set(source, source.whyUnmeasured);
    } else if (states.length > 0) {
      const whyUnmeasured = source.whyUnmeasured ?? (hasData ? undefined : whyUnseen(source, collector));
      if (whyUnmeasured) unmeasured.set(source, whyUnmeasured);
      else files.set(source, new Map(states));
    } else {
      uncounted.push(source);
    }
  }
  return { files, unmeasured, uncounted };
}

function whyNoData({ path, whyUnmeasured }: SourceFile): string {
  return isComponent(path)
    ? (whyUnmeasured ??
        "has no data; import it in a test file that has probes, under a Vite plugin that gives source maps")
    : "has no data; have its probes write LCOV into $VISE_COVERAGE";
}

function statesOf(source: SourceFile, collector: Collector): Map<number, LineState> {
  const [depths, hits] = [collector.depths.get(source), collector.hits.get(source)];
  if (hits && !depths) return new Map([...hits].map(([line, ran]) => [line, ran ? "executed" : "not_executed"]));
  const states = new Map<number, LineState>();
  for (const [number, { line }] of source.sites.entries()) {
    const [depth, soFar] = [depths?.[number], states.get(line)];
    if (!depth || soFar === "not_executed") states.set(line, "not_executed");
    else states.set(line, depth === "executed" ? "executed" : (soFar ?? "load_only"));
  }
  return states;
}

/** A script that nothing loaded was not executed, unless it may have run in a form that cannot be traced. */
function whyUnseen({ kind }: SourceFile, { locator }: Collector): string | undefined {
  const remedy = "have the build write source maps";
  if (locator.opaque.size > 0)
    return `may be part of ${listOf(sorted(locator.opaque), 2)}, which ran with no source map; ${remedy}`;
  if (kind === "typescript" && !locator.tracedTypeScript) return `is in no source map of a script that ran; ${remedy}`;
  return undefined;
}
