// State that a module keeps for itself shows only in a later call. So histories are compared, each in fresh processes.

import { isWordedByEngine } from "../../languages/javascript/calls/engine-errors.js";
import type { Expression, Step } from "../../languages/javascript/calls/expression.js";
import type { CallHost } from "../../languages/javascript/calls/host.js";
import type { CallResult } from "../../languages/javascript/calls/protocol.js";
import {
  type History,
  type HistoryEditor,
  smallerHistories,
} from "../../languages/javascript/inputs/history-editor.js";
import { LONGEST_PAUSE, pauseOf } from "../../languages/javascript/inputs/steps-editor.js";
import type { Deadline } from "../../search/search.js";
import { type Candidate, type Shrinkable, shrink } from "../../search/shrink.js";
import type { Trial } from "../../search/trial.js";
import type { Comparison } from "./compare.js";
import type { Pair } from "./workers.js";

export interface HistoryTrial extends Trial<History> {
  /** What the old side gave for each call. */
  results: readonly CallResult[];
}

export interface HistoryJudge {
  hosts: Pair<Pick<CallHost, "run" | "restart">>;
  compare(call: Expression, old: CallResult, now: CallResult): Comparison;
  allows(call: Expression): boolean;
  /** Hears of each call that both sides have answered alike. */
  onSame(call: Expression, results: Pair<CallResult>): void;
}

/** Short ones keep meeting the state that a module starts with, and long ones fill its caches. */
const LENGTHS = [150, 30, 400, 30, 1500, 30, 60, 30, 400, 30, 60, 30, 150, 30, 60, 3000];
/** So many are tried however late it is. */
const FEWEST = 3;
/** Each try costs a start of both sides. It may always take this many milliseconds. */
const SHRINKING = { rounds: 150, atOnce: 1, milliseconds: 10_000 };
const PROMISED = /^in a promise$/m;

export class Histories implements Shrinkable<HistoryTrial> {
  readonly simpler = smallerHistories;

  /** `hasState` says that some call is known, or suspected, to depend on those before it. */
  constructor(
    readonly judge: HistoryJudge,
    public hasState: boolean,
  ) {}

  /** A short history whose last call differs. Where the first shows no state, no other is tried. */
  async find(editor: Pick<HistoryEditor, "make">, { isNear, isPast }: Deadline): Promise<HistoryTrial | undefined> {
    for (const [at, length] of LENGTHS.entries()) {
      const suspect = await this.#run(editor.make(length), this.judge.onSame);
      if (suspect) {
        const due = performance.now() + SHRINKING.milliseconds;
        return (await shrink([suspect], this, () => isPast() && performance.now() > due))[0];
      }
      if (!this.hasState || (at + 1 >= FEWEST && isNear())) break;
    }
    return undefined;
  }

  partsOf(history: History): string[] {
    return history.map((call) => JSON.stringify(call));
  }

  effortFor(): typeof SHRINKING {
    return SHRINKING;
  }

  async retry(candidates: readonly Candidate<HistoryTrial>[]): Promise<(HistoryTrial | undefined)[]> {
    const trials = [];
    for (const { input } of candidates) trials.push(await this.#run(input));
    return trials;
  }

  /** The history up to its first call that differs, if there is one. */
  async #run(history: History, onSame?: HistoryJudge["onSame"]): Promise<HistoryTrial | undefined> {
    const { hosts, compare, allows } = this.judge;
    const answers = await Promise.all(
      hosts.map((host) => {
        host.restart();
        return host.run(history, { isHurried: true, stopsEarly: true });
      }),
    );
    const [olds = [], nows = []] = answers;
    this.hasState ||= answers.some((results) => showsState(this.partsOf(history), results));
    const sound: Expression[] = [];
    for (const [at, call] of history.entries()) {
      const [old, now] = [olds[at], nows[at]];
      if (!old || !now) break;
      const comparison = compare(call, old, now);
      if (comparison.verdict === "differs") {
        const input = [...sound, call];
        // A call that was wrong, or that failed halfway, may leave each side in any state.
        if (sound.length < at) return this.#run(input);
        return { input, symptoms: comparison.kinds, isOutOfContract: !input.every(allows), results: olds };
      }
      if (comparison.verdict !== "same" || isWordedByEngine(old.text ?? "")) continue;
      sound.push(call);
      onSame?.(call, [old, now]);
    }
    return undefined;
  }
}

/** Ways to write a history as one input. Each of its calls ran until its timers had, which steps do only in a pause. */
export function inputsOf({ input: history, results }: HistoryTrial): Expression[] {
  if (history.length === 1) return [...history];
  const steps = history.map(
    (call, at): Step => ({ value: PROMISED.test(results[at]?.text ?? "") ? { await: call } : call }),
  );
  return [{ steps }, { steps: steps.flatMap((step) => [step, pauseOf(LONGEST_PAUSE)]).slice(0, -1) }];
}

/** Whether one call has given two results. */
function showsState(calls: readonly string[], results: readonly CallResult[]): boolean {
  const latest = new Map(results.map(({ text }, at) => [calls[at], text]));
  return results.some(({ text }, at) => text !== latest.get(calls[at]));
}
