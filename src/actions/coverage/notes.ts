// What the figures do not show. There is one note for each reason, however many files or probes it concerns.

import type { Collector } from "../../coverage/collector.js";
import type { LineCoverage } from "../../coverage/measurement.js";
import type { SourceFile } from "../../coverage/source-file.js";
import { sorted } from "../../text/order.js";
import { listOf } from "../../text/phrases.js";
import { append } from "../../util/lists.js";
import type { LineQuery } from "./query.js";
import type { Trace } from "./trace.js";

export function probeNotes({ derailed, unfinished }: Trace, { cutShort, emptyLcov }: Collector): string[] {
  const empty = sorted([...emptyLcov].map(([id, file]) => `${id} (${file})`));
  const notes = [
    derailed.length > 0 &&
      `${listOf(sorted(derailed))} ended otherwise than recorded, and V8 counts the lines after a crash as executed`,
    cutShort.size > 0 &&
      `a Node process of ${listOf(sorted(cutShort))} was killed before it wrote its coverage, so its lines are missing; end it with SIGTERM`,
    unfinished.length > 0 &&
      `an unmet pin did not run to its end, so its lines may be missing: ${listOf(sorted(unfinished))}`,
    empty.length > 0 &&
      `${listOf(empty)} wrote an empty LCOV file; check that the build is instrumented, and that the program exits normally`,
  ];
  return notes.filter((note) => note !== false);
}

export function fileNotes({ since }: LineQuery, { files, unmeasured, uncounted }: LineCoverage): string[] {
  const paths = new Map<string, string[]>();
  const add = ({ path }: SourceFile, why: string): void => append(paths, why, path);
  for (const [source, why = "is not code that vise knows"] of unmeasured) add(source, why);
  for (const source of since ? uncounted : [])
    add(source, "changed only in what is not counted, such as comments, types or brackets");
  for (const [source, states] of since ? files : []) {
    const isLeftOut = (text: string, at: number): boolean =>
      source.asks(at + 1) && !states.has(at + 1) && /^\s*\w/.test(text);
    if (source.sites.length === 0 && source.text.split("\n").some(isLeftOut))
      add(source, "has changed lines that its LCOV leaves out");
  }
  return [...paths].map(([why, paths]) => `${paths.length > 1 ? "each of " : ""}${listOf(paths)} ${why}`);
}
