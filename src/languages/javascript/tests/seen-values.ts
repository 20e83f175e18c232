// What a run of the tests has written down for the search.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { append } from "../../../util/lists.js";
import { ENTERED_SUFFIX, type Entered, NAMED_VALUES_SUFFIX, type PlainData } from "../protocol.js";

export interface SeenValues {
  /** By their places. */
  named: ReadonlyMap<string, PlainData>;
  /** By their tests' ids. */
  entered: ReadonlyMap<string, Entered[]>;
}

export function seenValuesIn(run: string): SeenValues {
  const entered = new Map<string, Entered[]>();
  for (const line of loggedLines(run, ENTERED_SUFFIX)) {
    const call: Entered = JSON.parse(line);
    append(entered, call.test, call);
  }
  return { named: new Map(loggedLines(run, NAMED_VALUES_SUFFIX).map((line) => JSON.parse(line))), entered };
}

/** They are sorted, since the order of the processes is chance. One that is killed may leave half a line. */
export function loggedLines(run: string, suffix: string): string[] {
  return readdirSync(join(run, "logs"))
    .filter((name) => name.endsWith(suffix))
    .flatMap((name) =>
      readFileSync(join(run, "logs", name), "utf8")
        .split("\n")
        .slice(0, -1),
    )
    .sort();
}
