import { createHook } from "node:async_hooks";
import { incidents } from "./incidents.js";
import { elapsed, fireNextTimer, hasTimers } from "./pins.js";

/** `after` is the time that a promise took, on the fake clock. */
export type Settled = ({ returned: unknown } | { thrown: unknown }) & { after?: number };

/** An interval never ends, so timers are counted: until the result is there, and from then on. */
const TIMERS_BEFORE = 10_000;
const TIMERS_AFTER = 100;

const { setImmediate } = globalThis;
let started = 0;
let resolved = 0;
createHook({ init: () => void started++, promiseResolve: () => void resolved++ }).enable();

/** Runs `work`, then all that it leaves pending. Undefined means that its promise will never settle. */
export async function runToEnd(work: () => unknown): Promise<Settled | undefined> {
  const before = started;
  let settled: Settled | undefined;
  try {
    const returned = work();
    if (typeof Object(returned).then !== "function") settled = { returned };
    else {
      Promise.resolve(returned).then(
        (value) => (settled = { returned: value, after: elapsed() }),
        (thrown) => (settled = { thrown, after: elapsed() }),
      );
    }
  } catch (thrown) {
    settled = { thrown };
  }
  if (started === before && !hasTimers()) return settled;

  await idle();
  for (let [fired, firedAfter] = [0, 0]; hasTimers() && !incidents.problem; fired++) {
    if (settled ? firedAfter++ === TIMERS_AFTER : fired === TIMERS_BEFORE) break;
    const work = started + resolved;
    try {
      fireNextTimer();
    } catch (error) {
      incidents.strays.push(error);
    }
    // Most ticks of an interval start nothing, and a turn of the event loop costs far more than they do.
    if (started + resolved !== work) await idle();
  }
  return settled;
}

/** Node says `beforeExit` when nothing is left to do, but only after a turn of its event loop. */
function idle(): Promise<unknown> {
  setImmediate(() => {});
  return new Promise((resolve) => process.once("beforeExit", resolve));
}
