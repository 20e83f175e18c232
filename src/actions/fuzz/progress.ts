import type { CommonOptions } from "../../run/options.js";
import { countOf } from "../../text/phrases.js";

interface Counts {
  tests: number;
  variations: number;
  inputs: number;
  differences: number;
}

/** Tells the phase of a comparison, with what all phases have counted so far. */
export class Progress {
  readonly #counts: Counts = { tests: 0, variations: 0, inputs: 0, differences: 0 };

  constructor(readonly onEvent: CommonOptions["onEvent"]) {}

  tell(stage: string, counts: Partial<Counts> = {}, share = 0): void {
    const { tests, variations, inputs, differences } = Object.assign(this.#counts, counts);
    const nouns = [
      [tests, "test"] as const,
      [variations, "variation"] as const,
      [inputs, "input"] as const,
      [differences, "difference"] as const,
    ];
    const detail = nouns.flatMap(([count, noun]) => (count > 0 ? countOf(count, noun) : [])).join(", ");
    this.onEvent?.({ type: "progress", stage, done: Math.floor(100 * share), total: 100, detail });
  }
}
