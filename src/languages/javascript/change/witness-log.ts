// Learning which witnesses some Node processes report, where they run no tests.

import { readFileSync } from "node:fs";
import { reported, type Witness } from "../../../compare/change/place.js";
import type { Side } from "../../../compare/side.js";
import { builtFile } from "../../../util/build-info.js";
import { ifPresent } from "../../../util/files.js";
import { type WatchedFile, WITNESS_VARIABLE, type WitnessPlan } from "../protocol.js";

export class WitnessLog {
  /** The processes must be able to write at `path`. */
  constructor(
    readonly side: Pick<Side, "name" | "top">,
    readonly watched: readonly WatchedFile[],
    readonly path: string,
  ) {}

  /** What to add to these variables. */
  variables({ NODE_OPTIONS = "" }: Readonly<Record<string, string>>): Record<string, string> {
    const plan: WitnessPlan = { top: this.side.top, watched: this.watched, log: this.path };
    return {
      NODE_OPTIONS: `--require ${JSON.stringify(builtFile("tests/witnesses.cjs"))} ${NODE_OPTIONS}`,
      [WITNESS_VARIABLE]: JSON.stringify(plan),
    };
  }

  /** All so far, in order. A process that is killed may leave half a line. */
  read(): Witness[] {
    const lines = (ifPresent(() => readFileSync(this.path, "utf8")) ?? "").split("\n").slice(0, -1);
    return lines.map((line) => reported(this.side.name, JSON.parse(line)));
  }
}
