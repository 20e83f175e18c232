import { readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import { rewriter } from "../../calls/trace/rewriter.js";
import { placeOf, type Site, type TracedFile } from "../../calls/trace/sites.js";
import { kindOf, mapAddressOf } from "../../coverage/file-kinds.js";
import { LineIndex } from "../../coverage/line-index.js";
import type { FileChange } from "../../git/changes.js";
import { ifPresent } from "../../util/files.js";
import type { ReachedLines, Sides } from "../target.js";
import { aimAt } from "./aim.js";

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
  const hasRun = siteTest(features);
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
      const [line, didRun] = [index.lineAt(start), hasRun(key, site)];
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

/** For a build that names no source: its own lines with code that the old side's build lacks. */
export function reachedBuiltLines(
  { old, now, changes }: Sides,
  [olds, nows]: readonly { traced: ReadonlyMap<number, TracedFile> }[],
  features: ReadonlySet<number>,
): ReachedLines {
  const hasRun = siteTest(features);
  const reached: ReachedLines = new Map();
  for (const { file, features: aimed } of aimAt(nows?.traced.values() ?? [], olds?.traced.values() ?? [])) {
    const path = relative(now.top, file.path);
    if (/^\.\.\/|(^|\/)node_modules\//.test(path) || changes.some((change) => change.path === path)) continue;
    const text = readFileSync(file.path, "utf8");
    // The old side may have the same file, and not have loaded it.
    if (text === ifPresent(() => readFileSync(join(old.top, path), "utf8"))) continue;
    const index = LineIndex.of(text);
    const lines = new Map<number, boolean>();
    for (const site of new Set(aimed.map((feature) => placeOf(feature).site))) {
      const line = index.lineAt((file.sites[site] as Site)[1]);
      lines.set(line, lines.get(line) === true || hasRun(file.key, witnessOf(file.sites, site)));
    }
    if (lines.size > 0) reached.set(path, lines);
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

function siteTest(features: ReadonlySet<number>): (fileKey: number, site: number) => boolean {
  const ran = new Set([...features].map(placeOf).map(({ fileKey, site }) => `${fileKey} ${site}`));
  return (fileKey, site) => ran.has(`${fileKey} ${site}`);
}

/** The site that tells whether this one ran. A replacement that changes nothing is silent, so the one around it tells. */
function witnessOf(sites: readonly Site[], site: number): number {
  const [kind, , end] = sites[site] as Site;
  if (kind !== "replacement") return site;
  return sites.findLastIndex((outer, at) => at < site && outer[0] !== "replacement" && outer[2] >= end);
}

function mapOf(path: string, text: string): TraceMap | undefined {
  const address = mapAddressOf(text);
  if (address === undefined) return undefined;
  const inline = /^data:[^,]*base64,(.*)/.exec(address)?.[1];
  const file = inline ? path : join(dirname(path), address);
  const data = inline ? Buffer.from(inline, "base64") : ifPresent(() => readFileSync(file));
  return data && new TraceMap(data.toString(), pathToFileURL(file).href);
}
