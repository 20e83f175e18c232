// The inputs that met the goal. One fault should make one finding, and a common fault must not hide a rare one.

import { append } from "../util/lists.js";
import { byTurns } from "./by-turns.js";
import type { Trial } from "./trial.js";

/** Beyond this many, only a new symptom finds room. */
const MOST_PATHS = 300;

/** Keeps the simplest trial for each symptom and path. */
export class Suspects<Tried extends Trial> {
  readonly #simplest = new Map<string, { symptom: string; trial: Tried }>();
  readonly #groups = new Set<string>();

  constructor(readonly bySimplicity: (a: Tried, b: Tried) => number) {}

  get isEmpty(): boolean {
    return this.#simplest.size === 0;
  }

  /** Whether `add` would keep it. */
  wants(trial: Tried): boolean {
    return trial.symptoms.some((symptom) => this.#isWanted(trial, symptom));
  }

  add(trial: Tried): void {
    for (const symptom of trial.symptoms) {
      if (!this.#isWanted(trial, symptom)) continue;
      this.#simplest.set(keyOf(trial, symptom), { symptom, trial });
      this.#groups.add(groupOf(trial, symptom));
    }
  }

  /** Of these trials, at most so many for each symptom. */
  simplestOf(trials: readonly Tried[], most: number): Tried[] {
    const groups = new Map<string, Tried[]>();
    for (const trial of trials) append(groups, groupOf(trial, trial.symptoms.join()), trial);
    return [...groups.values()].flatMap((group) => group.sort(this.bySimplicity).slice(0, most));
  }

  /** Each has only the symptoms for which it is the simplest. Every symptom comes once before any comes twice. */
  ordered(): Tried[] {
    const symptoms = new Map<Tried, string[]>();
    for (const { trial, symptom } of this.#simplest.values()) append(symptoms, trial, symptom);
    const suspects = [...symptoms].map(([trial, own]) => ({ ...trial, symptoms: own })).sort(this.bySimplicity);
    return byTurns(suspects, (suspect) => groupOf(suspect, suspect.symptoms.join()));
  }

  #isWanted(trial: Tried, symptom: string): boolean {
    const rival = this.#simplest.get(keyOf(trial, symptom));
    if (rival) return this.bySimplicity(trial, rival.trial) < 0;
    return this.#simplest.size < MOST_PATHS || !this.#groups.has(groupOf(trial, symptom));
  }
}

/** The symptoms that no finding explains. One does if it has the symptom too, and the suspect went all of its way. */
export function unexplained(suspect: Trial, findings: readonly Trial[]): string[] {
  const explaining = findings.filter(
    ({ path = [], isOutOfContract }) =>
      (suspect.isOutOfContract || !isOutOfContract) && path.every((feature) => suspect.path?.includes(feature)),
  );
  const explained = new Set(explaining.flatMap(({ symptoms }) => symptoms));
  return suspect.symptoms.filter((symptom) => !explained.has(symptom));
}

function groupOf({ isOutOfContract = false }: Trial, symptom: string): string {
  return `${isOutOfContract} ${symptom}`;
}

function keyOf(trial: Trial, symptom: string): string {
  return `${groupOf(trial, symptom)} ${trial.path?.toSorted() ?? ""}`;
}
