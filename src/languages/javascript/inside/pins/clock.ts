// The clock of a test. It starts at the same moment on both sides and moves only by what the test does, so a time in a
// result is the same in every run, however busy the machine is. The runner, outside any scenario, sees time flow.

import { callingFiles, isProjects } from "../callers.js";
import { patch, real } from "../patch.js";
import { plan } from "../plan.js";
import type { Realm } from "../realms.js";
import { context, perRecording, state } from "../recording.js";

/** Code that waits for the clock in a loop, or for something that is no timer, must see time pass in the end. */
const MOST_READINGS = 5000;
const LONGEST_STANDSTILL_MS = 3000;

/** A loop of many statements takes far less than a millisecond for each. */
const MOST_TICKS = 40;

const ROUND_MS = 100;

const ticksOf = perRecording(() => ({ count: 0 }));

const clock = {
  /** In milliseconds: what timers have let pass, and what the scenario's statements have. */
  waited: 0,
  ticks: 0,
  readings: 0,
  /** In real time. */
  movedAt: real.milliseconds(),
  origin: 0,
  /** A whole number, so that the difference of two readings has no rounding error. */
  monotonicStart: undefined as number | undefined,
};

export function resetClock(): void {
  Object.assign(clock, { waited: 0, ticks: 0, origin: real.milliseconds(), monotonicStart: undefined });
  moved();
}

/** A millisecond that a race has added to one test must not show in all the later ones. */
export function roundClock(): void {
  clock.ticks += (ROUND_MS - ((clock.waited + clock.ticks) % ROUND_MS)) % ROUND_MS;
  moved();
}

export function setClock(elapsed: number): void {
  clock.ticks = elapsed;
}

/** The time by which timers are ordered. Statements do not count, or they would reorder timers that are close. */
export function timerTime(): number {
  return clock.waited;
}

export function waitUntil(time: number): void {
  clock.waited = Math.max(clock.waited, time);
  moved();
}

/** What one statement makes is older than what the next does. Tests that run at once would skew each other's waits. */
export function tick(): void {
  const [innermost, ...others] = state.running.filter(({ scenario }) => !hasChild(scenario.id));
  if (innermost && others.length === 0 && ticksOf(innermost).count++ < MOST_TICKS) clock.ticks++;
  moved();
}

function hasChild(id: string): boolean {
  return state.running.some(({ scenario }) => scenario.id.startsWith(`${id} > `));
}

function moved(): void {
  clock.readings = 0;
  clock.movedAt = real.milliseconds();
}

export function elapsed(): number {
  const standstill = real.milliseconds() - clock.movedAt;
  if (standstill > LONGEST_STANDSTILL_MS && state.running.length > 0) {
    clock.ticks += Math.floor(standstill);
    moved();
  }
  if (++clock.readings > MOST_READINGS && standstill >= 1) {
    clock.ticks += Math.floor(standstill);
    clock.movedAt += Math.floor(standstill);
  }
  return clock.waited + clock.ticks;
}

function isInScenario(): boolean {
  return state.running.length > 0 || state.isLoading || context.getStore() !== undefined;
}

export function pinDate(realm: Realm): void {
  const { clock: start } = plan;
  if (start === undefined) return;
  const RealDate = realm.Date;
  // The project's modules load before their test file begins, and many note the time as they do.
  const now = (): number =>
    start +
    (isInScenario() || callingFiles().some(isProjects) ? elapsed() : Math.floor(real.milliseconds() - clock.origin));
  RealDate.now = now;
  const StandIn: DateConstructor = new Proxy(RealDate, {
    apply: () => new RealDate(now()).toString(),
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length > 0 ? args : [now()], newTarget === StandIn ? target : newTarget),
  });
  RealDate.prototype.constructor = StandIn;
  realm.Date = StandIn;
}

export function pinClock(): void {
  if (plan.clock === undefined) return;
  const monotonic = (): number => {
    clock.monotonicStart ??= Math.ceil(real.milliseconds()) - elapsed();
    return clock.monotonicStart + elapsed();
  };
  const nanoseconds = (): bigint => BigInt(Math.round((isInScenario() ? monotonic() : real.milliseconds()) * 1e6));
  patch(Object.getPrototypeOf(performance), "now", (original) => (isInScenario() ? monotonic() : original()));
  patch(process, "uptime", (original) => (isInScenario() ? 1 + elapsed() / 1000 : original()));
  patch(process.hrtime, "bigint", nanoseconds);
  patch(process, "hrtime", (_, [since]) => {
    const [seconds = 0, rest = 0] = (since ?? []) as number[];
    const total = nanoseconds() - BigInt(seconds) * 1_000_000_000n - BigInt(rest);
    return [Number(total / 1_000_000_000n), Number(total % 1_000_000_000n)];
  });
}
