import { readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { rewriter } from "../../calls/trace/rewriter.js";
import { placeOf, type TracedFile } from "../../calls/trace/sites.js";
import { kindOf, mapAddressOf } from "../../coverage/file-kinds.js";
import { LineIndex } from "../../coverage/line-index.js";
import type { FileChange } from "../../git/changes.js";
import { ifPresent } from "../../util/files.js";
import type { ReachedLines } from "../target.js";

/** Lines with no code of their own. */
const IDLE = /^\s*(\/[/*].*|\*.*|[\s)\]};,]*)$/;

/** The changed lines that the traced files hold, or were built from. */
export function reachedLines(
  top: string,
  changes: readonly FileChange[],
  files: Iterable<TracedFile>,
  features: ReadonlySet<number>,
): ReachedLines {
  const changed = new Map(changes.map(({ path, lines }) => [path, lines]));
  const ran = new Set([...features].map(placeOf).map(({ fileKey, site }) => `${fileKey} ${site}`));
  const reached: ReachedLines = new Map();
  const mark = (file: string, line: number, didRun: boolean): void => {
    const path = relative(top, file);
    if (!changed.has(path) || changed.get(path)?.has(line) === false) return;
    const lines = reached.get(path) ?? new Map<number, boolean>();
    reached.set(path, lines.set(line, didRun || lines.get(line) === true));
  };

  for (const { path, key, sites } of files) {
    const text = readFileSync(path, "utf8");
    const index = LineIndex.of(text);
    const map = mapOf(path, text);
    const owners = new Map<number, { starts: boolean; didRun: boolean }>();
    for (const [site, [kind, start, end]] of sites.entries()) {
      if (kind === "replacement") continue;
      const [line, didRun] = [index.lineAt(start), ran.has(`${key} ${site}`)];
      const origin = map && originalPositionFor(map, { line, column: start - index.startOf(line) });
      if (origin?.source?.startsWith("file:")) mark(fileURLToPath(origin.source), origin.line, didRun);
      if (!changed.has(relative(top, path))) continue;
      // A line belongs to the first site that starts on it, or else to the innermost one around it.
      for (let at = line, last = index.lineAt(end); at <= last; at++)
        if (!owners.get(at)?.starts) owners.set(at, { starts: at === line, didRun });
    }
    const texts = owners.size > 0 ? text.split("\n") : [];
    for (const [line, { didRun }] of owners) if (!IDLE.test(texts[line - 1]?.trimEnd() ?? "")) mark(path, line, didRun);
  }
  return reached;
}

/** The changed lines of every source file, as if none had been reached. A file that no call loads has no other. */
export function changedLines(top: string, changes: readonly FileChange[]): ReachedLines {
  const files: TracedFile[] = [];
  const rewrite = rewriter({ top, packages: [] }, 0, ([file]) => files.push(file));
  for (const path of changes.map((change) => join(top, change.path))) {
    if (/script$/.test(kindOf(path, ""))) ifPresent(() => rewrite(readFileSync(path, "utf8"), path));
  }
  return reachedLines(top, changes, files, new Set());
}

function mapOf(path: string, text: string): TraceMap | undefined {
  const address = mapAddressOf(text);
  if (address === undefined) return undefined;
  const inline = /^data:[^,]*base64,(.*)/.exec(address)?.[1];
  const file = inline ? path : join(dirname(path), address);
  const data = inline ? Buffer.from(inline, "base64") : ifPresent(() => readFileSync(file));
  return data && new TraceMap(data.toString(), pathToFileURL(file).href);
}
