import { LEAST_UPPER_BOUND, originalPositionFor, type TraceMap } from "@jridgewell/trace-mapping";
import { messageOf } from "../../util/files.js";
import { LineIndex } from "../line-index.js";
import { type Outline, outlineOf } from "../outline/sites.js";
import type { SourceFile } from "../source-file.js";
import { SiteOffsets } from "./site-offsets.js";

/** Vite puts a getter for each export at the top of a module, and maps the first of them to the source's first line. */
const EXPORT_GETTER = /^__vite_ssr_exportName__\(.*\);$/gm;

/** For a source that vise cannot parse, such as a component, the sites are those of its compiled text that map back. */
export function placeCompiled(
  source: SourceFile,
  url: string | null,
  text: string,
  map: TraceMap,
): SiteOffsets | undefined {
  let outline: Outline;
  try {
    outline = outlineOf("compiled.js", text);
  } catch (error) {
    source.whyUnmeasured ??= `was compiled into code that does not parse: ${messageOf(error)}`;
    return undefined;
  }
  const lines = LineIndex.of(text);
  const exportLines = new Set([...text.matchAll(EXPORT_GETTER)].map(({ index }) => lines.lineAt(index)));
  const numbers = outline.sites.map(({ line, index, loading }) => {
    if (exportLines.has(line)) return undefined;
    const place = { line, column: index - lines.startOf(line) };
    const origin = [place, { ...place, bias: LEAST_UPPER_BOUND } as const]
      .map((needle) => originalPositionFor(map, needle))
      .find((found) => found.source !== null);
    return origin?.source === url && origin.line ? source.compiledSite(origin.line, origin.column, loading) : undefined;
  });
  if (numbers.every((number) => number === undefined)) return undefined;
  return new SiteOffsets(source, ({ index }) => [index], outline, numbers);
}
