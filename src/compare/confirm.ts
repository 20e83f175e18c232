// A difference counts only once it has come again in fresh processes. It is handed a way to run scenarios.

import { type Compared, type CompareOptions, compareTraces, type Difference } from "./differences.js";
import { changesOf } from "./findings.js";
import { looksLikeNoise } from "./noisy-text.js";
import { printValue } from "./print-value.js";
import { type Both, SIDE_NAMES, type SideName } from "./side.js";
import type { Scenario, Trace, Traces } from "./trace.js";

export interface Rerun {
  scenarios: readonly Scenario[];
  /** Otherwise they run among the same others as at first. */
  isAlone: boolean;
  /** 0 is that of the first run. */
  seed: number;
}

export interface Subject extends CompareOptions {
  /** Runs these sides again. Undefined means that there is no time left. */
  rerun(sides: readonly SideName[], request: Rerun): Promise<Partial<Both<Traces>> | undefined>;
  /** Hears of the differences of each scenario, as they are confirmed. */
  onConfirmed?(differences: readonly ConfirmedDifference[]): void;
}

export interface ConfirmedDifference extends Difference {
  /** The runs that show it. */
  traces: Both<Trace[]>;
  /** Undefined where it did not have to, since another scenario had shown the same change. */
  cameAgain: "alone" | "among the others" | undefined;
}

export interface Confirmed {
  differences: ConfirmedDifference[];
  /** The scenarios that both sides ran, and that agree or whose difference came again. */
  compared: Scenario[];
  /** Those whose difference could be neither confirmed nor shown to be noise. */
  unsettled: Scenario[];
  masked: number;
}

/**
 * How many more runs each side must agree with itself. A fair coin passes `n` of them once in 4^n times, so whatever may
 * be a race gets many. A hang does not, since each takes its whole time limit.
 */
const ROUNDS = { plain: 3, racy: 7 };

/** One scenario that has differed so far. */
class Suspect {
  readonly scenario: Scenario;
  /** Its runs among the other scenarios, and on its own. They cannot be mixed, since what ran before shows in a trace. */
  readonly together: Both<Trace[]>;
  readonly alone: Both<Trace[]> = { old: [], new: [] };

  constructor(
    first: Both<Trace[]>,
    public compared: Compared,
  ) {
    this.together = first;
    this.scenario = (first.old[0] as Trace).scenario;
  }

  get rounds(): number {
    const traces = [...this.together.old, ...this.together.new];
    if (traces.some(({ outcome }) => outcome === "does not end")) return ROUNDS.plain;
    const isRacy =
      this.looksNoisy ||
      traces.some(({ isTimed }) => isTimed) ||
      traces.every(({ reached }) => reached.length === 0) ||
      this.compared.differences.some(({ boundary }) => ["order", "page", "outcome"].includes(boundary));
    return isRacy ? ROUNDS.racy : ROUNDS.plain;
  }

  get looksNoisy(): boolean {
    return this.compared.differences.every(({ parts }) =>
      parts.every((part) => looksLikeNoise(printValue(part.old ?? null), printValue(part.new ?? null))),
    );
  }
}

/** `first` has the runs so far, of which the old side may have several. */
export async function confirmDifferences(first: Both<readonly Traces[]>, subject: Subject): Promise<Confirmed> {
  const result: Confirmed = { differences: [], compared: [], unsettled: [], masked: 0 };
  const settle = (
    { scenario, compared, alone, together }: Suspect,
    cameAgain?: ConfirmedDifference["cameAgain"],
  ): void => {
    const traces = cameAgain === "alone" ? alone : together;
    const differences = compared.differences.map((each) => ({ ...each, traces, cameAgain }));
    result.compared.push(scenario);
    result.masked += compared.masked;
    result.differences.push(...differences);
    if (differences.length > 0) subject.onConfirmed?.(differences);
  };

  let suspects: Suspect[] = [];
  /** The files in which one side draws more random numbers than the other. */
  const redrawn = new Set<string>();
  for (const [id, old] of first.old[0] ?? []) {
    const now = first.new[0]?.get(id);
    if (!now || (old.outcome === "does not end" && now.outcome === "does not end")) continue;
    if (old.draws !== now.draws) redrawn.add(old.scenario.file);
    const traces = { old: first.old.flatMap((run) => run.get(id) ?? []), new: [now] };
    const isExposed = old.isExposed || now.isExposed;
    const compared = isExposed ? compareTraces(traces, subject) : { differences: [], masked: 0 };
    if (compared.differences.length > 0) suspects.push(new Suspect(traces, compared));
    else settle(new Suspect(traces, compared));
  }

  /** Gives those that still differ, and those that no longer do. Any that did not run again is unsettled. */
  const runAgain = async (some: Suspect[], sides: readonly SideName[], isAlone: boolean, round: number) => {
    // A side that draws once more gets other numbers from then on. With another seed, those show as the noise they are.
    const request = {
      scenarios: some.map(({ scenario }) => scenario),
      isAlone,
      seed: some.some(({ scenario }) => redrawn.has(scenario.file)) ? round : 0,
    };
    const runs = some.length > 0 ? await subject.rerun(sides, request) : undefined;
    const [differing, agreeing]: [Suspect[], Suspect[]] = [[], []];
    for (const suspect of some) {
      const traces = isAlone ? suspect.alone : suspect.together;
      const added = sides.flatMap((side) => runs?.[side]?.get(suspect.scenario.id) ?? []);
      if (added.length < sides.length) {
        if (isAlone && runs) agreeing.push(suspect);
        else result.unsettled.push(suspect.scenario);
        continue;
      }
      for (const [at, side] of sides.entries()) traces[side].push(added[at] as Trace);
      const compared = compareTraces(traces, subject);
      // On its own a scenario may fail for want of the others, and then differ in some other way.
      const again = compared.differences.filter((each) => suspect.compared.differences.some(isSameAs(each)));
      if (again.length > 0 || !isAlone) suspect.compared = { differences: again, masked: compared.masked };
      (again.length > 0 ? differing : agreeing).push(suspect);
    }
    return { differing, agreeing };
  };

  /** Gives those that stopped differing. */
  const confirm = async (some: Suspect[], isAlone: boolean): Promise<Suspect[]> => {
    const stopped: Suspect[] = [];
    for (let [open, round] = [some, 1]; open.length > 0; round++) {
      const { differing, agreeing } = await runAgain(open, SIDE_NAMES, isAlone, round);
      stopped.push(...agreeing);
      open = differing.filter(({ rounds }) => round < rounds);
      for (const each of differing) if (!open.includes(each)) settle(each, isAlone ? "alone" : "among the others");
    }
    return stopped;
  };

  // One more run of the old side shows most noise, and costs half a round.
  if (suspects.some(({ looksNoisy }) => looksNoisy)) {
    const { differing, agreeing } = await runAgain(suspects, ["old"], false, ROUNDS.racy + 1);
    for (const each of agreeing) settle(each);
    suspects = differing;
  }
  const confirmAll = async (some: Suspect[]): Promise<void> => {
    const needingOthers = await confirm(some, true);
    for (const each of await confirm(needingOthers, false)) settle(each);
  };
  // One mistake shows in many scenarios, and has to come again in only one of them.
  const witnesses = withNewChange(suspects);
  await confirmAll(witnesses);
  const others = suspects.filter((suspect) => !witnesses.includes(suspect));
  const confirmed = new Set(result.differences.flatMap(changesOf));
  const isExplained = ({ compared }: Suspect): boolean =>
    compared.differences.flatMap(changesOf).every((change) => confirmed.has(change));
  for (const each of others.filter(isExplained)) settle(each);
  await confirmAll(others.filter((suspect) => !isExplained(suspect)));
  return result;
}

/** Those that show a change which none before them does. The quickest to confirm come first. */
function withNewChange(suspects: readonly Suspect[]): Suspect[] {
  const seen = new Set<string>();
  const rank = ({ rounds, scenario }: Suspect): number => rounds + Number(scenario.role !== "test") * ROUNDS.racy;
  return suspects
    .toSorted((a, b) => rank(a) - rank(b))
    .filter(({ compared }) => {
      const before = seen.size;
      for (const change of compared.differences.flatMap(changesOf)) seen.add(change);
      return seen.size > before;
    });
}

function isSameAs({ boundary, name }: Difference): (other: Difference) => boolean {
  return (other) => other.boundary === boundary && other.name === name;
}
