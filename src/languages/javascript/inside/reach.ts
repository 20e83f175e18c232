// The witnesses that changed source and data report.

import { runsTests } from "./callers.js";
import { log } from "./log-file.js";
import { tests } from "./realms.js";
import { context, state } from "./recording.js";

/** For each, the round in which it was last noted. A round ends when a scenario starts or ends. */
const counters: number[] = [];
const others = new Map<string, number>();
let round = 1;

export function ran(counter: number): void {
  if (counters[counter] === round) return;
  counters[counter] = round;
  note(counter);
}

/** What vise reads for itself does not count. */
export function read(witness: string): void {
  if (state.isReading || others.get(witness) === round) return;
  others.set(witness, round);
  note(witness);
}

/** Tests that run at the same time all count as having reported it. */
function note(witness: number | string): void {
  if (state.running.length === 0) {
    const isLoading = state.isLoading || context.getStore()?.scenario.role === "loading";
    log({ ran: [witness], isLoading, isInRunner: runsTests(tests.latest) });
  }
  for (const recording of state.running) {
    recording.ran.add(witness);
    recording.onObserved?.();
  }
}

export function nextRound(): void {
  round++;
}
