// The counters that changed source files call.

import { log } from "./log-file.js";
import { state } from "./recording.js";

/** For each counter, the round in which it was last noted. A round ends when a scenario starts or ends. */
const noted: number[] = [];
let round = 1;

/** Tests that run at the same time all count as having run it. */
export function ran(counter: number): void {
  if (noted[counter] === round) return;
  noted[counter] = round;
  if (state.running.length === 0) log({ ran: [counter] });
  for (const recording of state.running) {
    recording.ran.add(counter);
    recording.onObserved?.();
  }
}

export function nextRound(): void {
  round++;
}
