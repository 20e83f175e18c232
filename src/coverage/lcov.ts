import { relative, resolve } from "node:path";
import { realPathOf } from "../util/files.js";

/** For each line that a report knows, whether it ran. */
export type Hits = Map<number, boolean>;

/** The files of an LCOV report, by their path from the root. A text that is not LCOV has none. */
export function readLcov(text: string, root: string): [path: string, hits: Hits][] {
  return text
    .split(/^\uFEFF?SF:/m)
    .slice(1)
    .map((record) => {
      const path = relative(root, realPathOf(resolve(root, /.*/.exec(record)?.[0] ?? "")));
      const hits: Hits = new Map();
      for (const [, line, count] of record.matchAll(/^DA:(\d+),([^,\s]+)/gm)) {
        hits.set(Number(line), hits.get(Number(line)) || Number(count) > 0);
      }
      return [path, hits];
    });
}

/** A report that names no line, as a tool leaves when it fails or finds no counts. */
export function isEmptyLcov(text: string): boolean {
  return /^\s*($|TN:|SF:)/.test(text) && !/^DA:/m.test(text);
}

/** Some tools name only the first line of a statement. The lines inside its open brackets go with that one. */
export function withContinuations(hits: Hits, text: string): Hits {
  const all = new Map(hits);
  let [depth, ran] = [0, false];
  for (const [at, line] of text.split("\n").entries()) {
    const code = line.replace(/"(\\.|[^"\\])*"|'(\\.|[^'\\])*'/g, "text").replace(/(#|\/\/).*/, "");
    const own = hits.get(at + 1);
    if (own === undefined && depth <= 0) continue;
    if (own !== undefined) [depth, ran] = [0, own];
    else if (/\w/.test(code)) all.set(at + 1, ran);
    // A brace opens a block, unless it follows what only a value can.
    depth +=
      (code.match(/[([]|(?<=(^|[=:,([]|return)\s{0,80})\{/g)?.length ?? 0) - (code.match(/[)\]}]/g)?.length ?? 0);
  }
  return all;
}

export function writeLcov(files: Iterable<[path: string, hits: Hits]>): string {
  const recordOf = ([path, hits]: [string, Hits]): string[] => [
    `SF:${path.replace(/[\r\n]/g, "?")}`,
    ...[...hits].sort(([a], [b]) => a - b).map(([line, ran]) => `DA:${line},${Number(ran)}`),
    `LF:${hits.size}`,
    `LH:${[...hits.values()].filter(Boolean).length}`,
    "end_of_record\n",
  ];
  return [...files].map((file) => recordOf(file).join("\n")).join("");
}
