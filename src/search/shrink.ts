// Makes inputs as simple as they can be while they still show their symptoms.

import { keyOf, type PartsOf } from "./simplicity.js";
import type { Trial } from "./trial.js";

/** A simpler form of a suspect's input. */
export interface Candidate<Tried extends Trial> {
  input: Tried["input"];
  suspect: Tried;
}

export interface Shrinkable<Tried extends Trial> {
  partsOf: PartsOf<Tried["input"]>;
  /** The boldest cuts come first. */
  simpler(input: Tried["input"]): Iterable<Tried["input"]>;
  /** One answer for each candidate. It may be undefined for one that lacks its suspect's symptoms. */
  retry(candidates: readonly Candidate<Tried>[]): Promise<(Tried | undefined)[]>;
  /** How often `retry` is asked about this suspect, and about how many candidates each time. */
  effortFor(suspect: Tried): { rounds: number; atOnce: number };
}

/** The suspects share each round, since a round may cost the start of a process. */
export async function shrink<Tried extends Trial>(
  suspects: readonly Tried[],
  scenario: Shrinkable<Tried>,
  isLate: () => boolean,
): Promise<Tried[]> {
  const all = suspects.map((suspect) => new Shrinking(suspect, scenario));
  while (!isLate()) {
    const candidates = all.flatMap((shrinking) => shrinking.nextRound());
    if (candidates.length === 0) break;
    const trials = await scenario.retry(candidates);
    for (const shrinking of all) {
      const at = candidates.findIndex(
        ({ suspect }, index) => suspect === shrinking.suspect && showsAsMuch(trials[index], suspect),
      );
      if (at >= 0) shrinking.adopt(trials[at] as Tried, candidates[at]?.position);
    }
  }
  return all.map(({ best }) => best);
}

function showsAsMuch(trial: Trial | undefined, suspect: Trial): boolean {
  if (!trial || (trial.isOutOfContract && !suspect.isOutOfContract)) return false;
  return suspect.symptoms.every((symptom) => trial.symptoms.includes(symptom));
}

class Shrinking<Tried extends Trial> {
  best: Tried;
  #forms: Iterator<[position: number, input: Tried["input"]]>;
  #rounds = 0;
  readonly #tried: Set<string>;

  constructor(
    readonly suspect: Tried,
    readonly scenario: Shrinkable<Tried>,
  ) {
    this.best = suspect;
    this.#forms = this.#formsFrom(0);
    this.#tried = new Set([keyOf(scenario.partsOf(suspect.input))]);
  }

  nextRound(): (Candidate<Tried> & { position: number })[] {
    const { suspect, scenario } = this;
    const { rounds, atOnce } = scenario.effortFor(suspect);
    const some: (Candidate<Tried> & { position: number })[] = [];
    if (++this.#rounds > rounds) return some;
    for (let next = this.#forms.next(); !next.done; next = this.#forms.next()) {
      const [position, input] = next.value;
      const key = keyOf(scenario.partsOf(input));
      if (!this.#tried.has(key) && this.#tried.add(key)) some.push({ input, suspect, position });
      if (some.length === atOnce) break;
    }
    return some;
  }

  adopt(trial: Tried, position = 0): void {
    this.best = trial;
    this.#forms = this.#formsFrom(position);
  }

  /** The cuts before the one that has worked have just failed, so they are tried last. */
  *#formsFrom(start: number): Generator<[number, Tried["input"]]> {
    const { input } = this.best;
    for (const [first, end] of [
      [start, Infinity],
      [0, start],
    ] as const) {
      let position = 0;
      for (const form of this.scenario.simpler(input)) {
        if (position === end) break;
        if (position >= first) yield [position, form];
        position++;
      }
    }
  }
}
