// Finds the inputs of one probe that reach the change. Each measurement costs another start of the program, a slow one.

import type { ChangeCoverage } from "./change-coverage.js";
import type { Input } from "./inputs.js";
import type { Pair } from "./pair.js";

/** Of the inputs that look like nothing new, one in this many is measured. */
const SAMPLING = 16;
const MOST_PUT_OFF = 1000;
const AT_ONCE = 8;

export class Aim {
  /** For each changed line, the first input that ran it. */
  readonly #reaching = new Map<string, Input>();
  readonly #putOff: Input[] = [];
  #measured = 0;
  #plain = 0;

  constructor(
    readonly pair: Pair,
    readonly coverage: ChangeCoverage,
  ) {}

  /** Whether the command gives coverage, and it has more to tell. */
  get isOpen(): boolean {
    return this.#measured > 0 && this.coverage.isAnyUnreached;
  }

  /** Whether this probe was measured, and reaches none of the change. */
  get isAstray(): boolean {
    return this.#measured > 0 && this.#reaching.size === 0;
  }

  /** For each changed line, an input that ran it. */
  get representatives(): Input[] {
    return [...this.#reaching.values()];
  }

  /** Gives the changed lines that each input ran. */
  async measure(inputs: readonly Input[]): Promise<Map<Input, string[]>> {
    const measured = new Map<Input, string[]>();
    await this.pair.cover(inputs, async (input, folder) => {
      const lines = await this.coverage.add(folder);
      if (!lines) return;
      this.#measured++;
      measured.set(input, [...lines]);
      for (const line of lines) if (!this.#reaching.has(line)) this.#reaching.set(line, input);
    });
    return measured;
  }

  /** Measures all that are `promising`, and some of the rest. */
  async sample(promising: readonly Input[], rest: readonly Input[]): Promise<Map<Input, string[]>> {
    if (!this.isOpen) return new Map();
    const chosen = [...promising];
    for (const input of rest) {
      if (++this.#plain % SAMPLING === 0) chosen.push(input);
      else if (this.#putOff.length < MOST_PUT_OFF) this.#putOff.push(input);
    }
    return this.measure(chosen);
  }

  /** While no changed line is reached, measures the inputs that the sample left out. */
  async catchUp(isLate: () => boolean): Promise<void> {
    while (this.#putOff.length > 0 && !this.coverage.isAnyReached && !isLate())
      await this.measure(this.#putOff.splice(0, AT_ONCE));
  }
}
