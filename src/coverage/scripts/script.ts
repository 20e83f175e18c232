import { readFileSync } from "node:fs";
import type { Profiler } from "node:inspector";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { SourceMapInput } from "@jridgewell/trace-mapping";
import { mapAddressOf } from "../file-kinds.js";
import { LineIndex } from "../line-index.js";

/** What V8 counted in one script, and the means to learn what that script was. */
export interface Script {
  path: string;
  /** Equal for scripts with the same text. */
  key: string;
  counts: Profiler.ScriptCoverage;
  /** Read only for the first script with its key. */
  map(): { data: SourceMapInput; lines: LineIndex; address: string } | undefined;
  /** What V8 ran, where that is known: Node keeps no text, but a Vitest worker does. */
  text?(): string;
}

/** A file that NODE_V8_COVERAGE makes Node write. */
interface ProcessReport {
  result: Profiler.ScriptCoverage[];
  "source-map-cache"?: Record<string, { data: SourceMapInput | null; lineLengths?: number[] } | undefined>;
}

export function scriptsOfProcess(json: string): Script[] {
  const { result, "source-map-cache": maps = {} }: ProcessReport = JSON.parse(json);
  return result.flatMap((counts) => {
    const path = pathOf(counts.url);
    if (path === undefined) return [];
    const address = pathToFileURL(path).href;
    const { data, lineLengths } = maps[counts.url] ?? maps[address] ?? {};
    const map: Script["map"] = () =>
      data && lineLengths ? { data, lines: new LineIndex(lineLengths), address } : undefined;
    return { path, key: `${counts.url} ${lineLengths?.reduce((sum, length) => sum + length, 0)}`, counts, map };
  });
}

/** A script that ran inside Vitest, whose worker has left its text in a file. */
export function scriptOfWorker(counts: Profiler.ScriptCoverage, textFile: string): Script {
  return scriptWithText(counts, textFile, () => readFileSync(textFile, "utf8"));
}

export function scriptWithText(counts: Profiler.ScriptCoverage, key: string, read: () => string): Script {
  const path = pathOf(counts.url) ?? counts.url;
  return { path, key, counts, map: () => mapIn(read(), pathToFileURL(path)), text: read };
}

function mapIn(text: string, file: URL): ReturnType<Script["map"]> {
  const reference = mapAddressOf(text);
  if (reference === undefined) return undefined;
  const inline = /^data:[^,]*;base64,(.*)/.exec(reference)?.[1];
  try {
    const address = inline ? file : new URL(reference, file);
    const data = JSON.parse((inline ? Buffer.from(inline, "base64") : readFileSync(address)).toString());
    return { data, lines: LineIndex.of(text), address: address.href };
  } catch {
    // The same as Node makes of a map that is missing or broken.
    return undefined;
  }
}

export function pathOf(url: string): string | undefined {
  if (url.startsWith("file:///")) return fileURLToPath(url.replace(/%(?![0-9a-f]{2})/gi, "%25"));
  return url.startsWith("/") ? url.replace(/\?[^/]*$/, "") : undefined;
}
