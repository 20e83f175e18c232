import type { Failure } from "../model/failure.js";
import { alike, type Observation } from "../model/observation.js";
import type { Run } from "../model/run.js";
import { flake, type Result, whatChanged } from "./flake-rule.js";
import type { Judgment } from "./judgment.js";

const BUILD = "build what its spec describes; `vise verify` shows the difference";

/** For a pin that has never been accepted: until then, not doing it yet is no regression. */
export function judgeOpenPin(expect: Observation, runs: readonly Run[]): Result {
  const broken = runs.find(({ failure }) => failure && !failure.unbuilt);
  if (broken?.failure) return { ...broken.failure, ...mismatchOf(expect, broken.unfrozen) };
  const [first] = runs;
  if (!first) return "skipped";
  const met = runs.map(({ seen }) => seen !== undefined && alike(expect, seen));
  if (met.every(Boolean)) return "pass";
  const failure = unmet(expect, runs[met.indexOf(false)] ?? first);
  return met.includes(true)
    ? flake(`it met its spec in only one of two runs (${failure.cause})`, failure.mismatch)
    : failure;
}

function unmet(expect: Observation, { seen, failure, unfrozen }: Run): Failure {
  if (failure) return { ...failure, kind: "unmet", remedy: BUILD, ...mismatchOf(expect, unfrozen) };
  const unspecified = seen.tree?.size ? " (a pin must leave VISE_OUT empty)" : "";
  const cause = whatChanged(expect, seen).replace(/changed$/, `not as its spec says${unspecified}`);
  return { kind: "unmet", cause, remedy: BUILD, mismatch: { expect, got: seen } };
}

function mismatchOf(expect: Observation, got: Observation | undefined): Pick<Failure, "mismatch"> {
  return got ? { mismatch: { expect, got } } : {};
}

export interface PinTally {
  accepted: string[];
  unmet: string[];
  passingUnaccepted: string[];
  evaluated: number;
}

/** Where each pin that ran stands. `pins` says of each whether it has been accepted. */
export function tallyPins(pins: ReadonlyMap<string, boolean>, { results }: Pick<Judgment, "results">): PinTally {
  const tally: PinTally = { accepted: [], unmet: [], passingUnaccepted: [], evaluated: 0 };
  for (const [id, accepted] of pins) {
    const result = results.get(id) ?? "skipped";
    const kind = typeof result === "string" ? result : result.kind;
    if (["pass", "unmet", "behavior", "flake"].includes(kind)) tally.evaluated++;
    if (kind === "unmet") tally.unmet.push(id);
    if (kind === "pass") (accepted ? tally.accepted : tally.passingUnaccepted).push(id);
  }
  return tally;
}
