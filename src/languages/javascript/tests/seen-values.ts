// What a run of the tests has written down for the search.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { idsAround } from "../../../compare/trace.js";
import { append } from "../../../util/lists.js";
import {
  CONTROLS_SUFFIX,
  type Control,
  ENTERED_SUFFIX,
  type Entered,
  NAMED_VALUES_SUFFIX,
  OPERANDS_SUFFIX,
  type PlainData,
} from "../protocol.js";

/** What arrived at the changed code in one test, and what its page offered in the end. */
export interface Arrivals {
  entered: readonly Entered[];
  /** Those of all tests. */
  allEntered: readonly Entered[];
  operands: readonly string[];
  controls: readonly Control[];
}

export interface SeenValues {
  /** By their places. */
  named: ReadonlyMap<string, PlainData>;
  arrivalsIn(test: string): Arrivals;
}

export function seenValuesIn(run: string): SeenValues {
  const read = <Line>(suffix: string): Line[] => loggedLines(run, suffix).map((line) => JSON.parse(line));
  const [entered, operands] = [new Map<string, Entered[]>(), new Map<string, string[]>()];
  const allEntered = read<Entered>(ENTERED_SUFFIX);
  for (const call of allEntered) for (const id of idsAround(call.test)) append(entered, id, call);
  for (const [test, text] of read<[string, string]>(OPERANDS_SUFFIX))
    for (const id of idsAround(test)) append(operands, id, text);
  const controls = new Map<string, Control[]>();
  for (const control of read<Control>(CONTROLS_SUFFIX)) append(controls, control.test, control);
  return {
    named: new Map(read<[string, PlainData]>(NAMED_VALUES_SUFFIX)),
    arrivalsIn: (test) => ({
      allEntered,
      entered: entered.get(test) ?? [],
      operands: operands.get(test) ?? [],
      controls: controls.get(test) ?? [],
    }),
  };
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
