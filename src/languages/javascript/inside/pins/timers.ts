// A scenario's timers wait for real, but fire in the order of its own clock, and move that clock. On a busy machine,
// Node would fire them in the order in which they happen to fall due.

import { AsyncResource } from "node:async_hooks";
import timers from "node:timers";
import promises from "node:timers/promises";
import { type Around, type Callable, patch, real } from "../patch.js";
import { plan } from "../plan.js";
import { context, current, state } from "../recording.js";
import { timerTime, waitUntil } from "./clock.js";

interface Timer {
  handle: NodeJS.Timeout & { _destroyed?: boolean };
  delay: number;
  due: number;
  repeats: boolean;
  /** Set once the real timer has fired, until it is this one's turn. */
  fire?: (() => void) | undefined;
}

const RECHECK_MS = 2;
const LONGEST_DELAY = 2 ** 31 - 1;

/** The earliest first. */
let pending: Timer[] = [];
let isChecking = false;

export function pinTimers(): void {
  for (const owner of [globalThis, timers]) {
    patch(owner, "setTimeout", ordered(false));
    patch(owner, "setInterval", ordered(true));
    patch(owner, "clearTimeout clearInterval", (original, [handle]) => {
      if (handle) pending = pending.filter((timer) => timer.handle !== handle);
      return original();
    });
  }
  patch(promises, "setTimeout", (original, [delay, , options]) => {
    const waited = original() as Promise<unknown>;
    if (!context.getStore() || !current() || Object(options).ref === false) return waited;
    let handle: NodeJS.Timeout | undefined;
    const turn = new Promise((resolve) => {
      handle = timers.setTimeout(resolve, Number(delay));
    });
    return waited.then((value) => turn.then(() => value)).finally(() => timers.clearTimeout(handle));
  });
}

function ordered(repeats: boolean): Around {
  return (original, [callback, given, ...rest]) => {
    // The runner's own timers are made outside any scenario.
    if (typeof callback !== "function" || !context.getStore()) return original();
    if (!current() || state.running.length === 0)
      return context.getStore()?.hasTimedOut ? (original() as NodeJS.Timeout).unref() : original();
    const delay = Number(given) >= 1 && Number(given) <= LONGEST_DELAY ? Math.trunc(Number(given)) : 1;
    const run = AsyncResource.bind(function (this: unknown) {
      for (const recording of state.running) recording.isTimed = true;
      Reflect.apply(callback as Callable, this, rest);
    });
    const ripen = (): void => {
      const isOrdered = pending.includes(timer) && handle.hasRef() && plan.clock !== undefined;
      if (isOrdered) timer.fire = () => run.call(handle);
      if (isOrdered) fireNext();
      else fireAside(timer, run);
    };
    const handle = original([ripen, given]) as NodeJS.Timeout;
    const timer: Timer = { handle, delay, repeats, due: 0 };
    enqueue(timer);
    const refresh = (): NodeJS.Timeout => {
      pending = pending.filter((other) => other !== timer);
      enqueue(timer);
      return Object.getPrototypeOf(handle).refresh.call(handle);
    };
    return Object.defineProperty(handle, "refresh", { value: refresh, configurable: true, writable: true });
  };
}

/** One that keeps no process alive is housekeeping, and how often it fires depends on how slow the machine is. */
function fireAside(timer: Timer, run: (this: unknown) => void): void {
  pending = pending.filter((other) => other !== timer);
  run.call(timer.handle);
}

function enqueue(timer: Timer): void {
  timer.due = timerTime() + timer.delay;
  timer.fire = undefined;
  pending.splice(pending.findLastIndex(({ due }) => due <= timer.due) + 1, 0, timer);
}

function isAlive({ handle, fire }: Timer): boolean {
  return fire !== undefined || (handle._destroyed !== true && handle.hasRef());
}

/** Fires one timer at most, since promises run between any two. */
function fireNext(): void {
  const next = pending.find(isAlive);
  const isHeld = state.running.length > 0 && state.running.every(({ isEnding }) => isEnding);
  const fire = isHeld ? undefined : next?.fire;
  if (next && fire) {
    pending.splice(pending.indexOf(next), 1);
    waitUntil(next.due);
    if (next.repeats) enqueue(next);
  }
  if (!isChecking && pending.some((timer) => timer.fire)) {
    isChecking = true;
    const check = (): void => {
      isChecking = false;
      fireNext();
    };
    if (fire) real.setImmediate(check);
    else real.setTimeout(check, RECHECK_MS);
  }
  fire?.();
}

export function hasTimerWithin(milliseconds: number): boolean {
  return pending.some((timer) => isAlive(timer) && !timer.repeats && timer.due <= timerTime() + milliseconds);
}

/** What a test leaves behind fires when it will, and no longer moves the clock. */
export function releaseTimers(): void {
  if (state.running.length > 0) return;
  for (const { fire, handle } of pending.splice(0)) {
    if (fire) real.setImmediate(fire);
    // A varied delay may be hours, and the next file of variations waits for this process to end.
    else if (plan.variations) handle.unref();
  }
}
