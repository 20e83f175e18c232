import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { type Witness, witnessOf } from "../../compare/change/place.js";
import type { Side } from "../../compare/side.js";
import { readLcov, withContinuations } from "../../coverage/lcov.js";
import { ifPresent } from "../../util/files.js";

/** The lines that ran, by the LCOV reports in a folder. One that no report counts, such as `else:`, goes with the next. */
export function linesIn(folder: string, { name, root, top }: Side, seenRoot: string): Witness[] {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files
    .flatMap((entry) => readLcov(readFileSync(join(entry.parentPath, entry.name), "utf8"), seenRoot))
    .flatMap(([path, reported]) => {
      const text = ifPresent(() => readFileSync(join(root, path), "utf8")) ?? "";
      const hits = withContinuations(reported, text);
      const lines = text.split("\n");
      const hasRun = (line: number, step: number): boolean =>
        hits.get(line) ?? (line > 0 && line <= lines.length && hasRun(line + step, step));
      // A line that only closes something goes with the one before it.
      return lines.flatMap((code, at) =>
        hasRun(at + 1, /\w/.test(code) ? 1 : -1) ? witnessOf.line(name, relative(top, join(root, path)), at + 1) : [],
      );
    });
}
