import { AsyncLocalStorage } from "node:async_hooks";
import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import type { Stubs } from "../src/model/baseline.js";
import type { WorkerConfig } from "../src/probes/vitest/protocol.js";
import { ifPresent } from "../src/util/files.js";
import { vitest } from "./vitest-internals.js";

/** Baselines depend on this date and on the generator below: neither may ever change. */
const FIXED_NOW = Date.UTC(2000, 0, 1);
const NEARLY_NOW_MS = 60_000;

interface ProbeState {
  random(): number;
}

/** Among concurrent tests, only the calls that descend from a probe see the stubs. That is slower, so it is not always. */
const concurrent = new AsyncLocalStorage<ProbeState>();
let alone: ProbeState | undefined;
let users = 0;
let restoreGlobals = (): void => {};

export interface AppliedStubs {
  run<Value>(body: () => Value): Value;
  release(): void;
}

/** Fixes the date, the zone and Math.random for one probe. Timers are left alone. */
export function applyStubs({ seed, tz }: Stubs, { overlapping }: { overlapping: boolean }): AppliedStubs {
  const state = { random: seeded(seed) };
  if (users++ === 0) restoreGlobals = replaceGlobals();
  // The zone belongs to the whole process, and a worker thread cannot change it at all. The reporter sees to those cases.
  const restoreZone = overlapping || inZone(tz) ? undefined : setZone(tz);
  if (!overlapping) alone = state;
  let released = false;
  return {
    run: (body) => (overlapping ? concurrent.run(state, body) : body()),
    release() {
      if (released) return;
      released = true;
      if (alone === state) alone = undefined;
      restoreZone?.();
      if (--users === 0) restoreGlobals();
    },
  };
}

function replaceGlobals(): () => void {
  const usersClock = adoptFakeClock();
  const [RealDate, realRandom] = [Date, Math.random];
  const current = (): ProbeState | undefined => concurrent.getStore() ?? alone;
  const now = (): number => (current() ? FIXED_NOW : RealDate.now());
  const overrides = new Map<PropertyKey, unknown>([["now", now]]);
  const StubbedDate: DateConstructor = new Proxy(RealDate, {
    apply: () => new RealDate(now()).toString(),
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length > 0 ? args : [now()], newTarget === StubbedDate ? target : newTarget),
    get: (target, key) => overrides.get(key) ?? Reflect.get(target, key),
    // So that `vi.spyOn(Date, "now")` inside a probe works, and ends with it.
    getOwnPropertyDescriptor: (target, key) =>
      overrides.has(key)
        ? { value: overrides.get(key), writable: true, configurable: true }
        : Reflect.getOwnPropertyDescriptor(target, key),
    defineProperty: (target, key, descriptor) =>
      overrides.has(key)
        ? Boolean(overrides.set(key, descriptor.value))
        : Reflect.defineProperty(target, key, descriptor),
  });
  if (!usersClock) globalThis.Date = StubbedDate;
  Math.random = () => current()?.random() ?? realRandom();
  return () => {
    // Fake timers that the probe left on hold our Date as the real one. It keeps real time from here on.
    if (globalThis.Date === StubbedDate) globalThis.Date = RealDate;
    Math.random = realRandom;
  };
}

/** A clock that the test has faked stays in charge, so that advancing it works. Left at today's date, it is set to ours. */
function adoptFakeClock(): boolean {
  const { vi } = vitest();
  const faked = vi.getMockedSystemTime();
  if (faked && Math.abs(faked.getTime() - vi.getRealSystemTime()) < NEARLY_NOW_MS) vi.setSystemTime(FIXED_NOW);
  return faked !== null && (!vi.isFakeTimers() || "isFake" in Date);
}

function setZone(tz: string): () => void {
  const before = process.env.TZ;
  process.env.TZ = tz;
  return () => {
    if (before === undefined) delete process.env.TZ;
    else process.env.TZ = before;
  };
}

/** Marsaglia's xorshift128, started from the seed's hash. */
function seeded(seed: string): () => number {
  let state: [number, number, number, number] | undefined;
  return () => {
    if (!state) {
      const digest = createHash("sha256").update(seed).digest();
      state = [digest.readInt32BE(0), digest.readInt32BE(4), digest.readInt32BE(8), digest.readInt32BE(12)];
    }
    const [x, y, z, w] = state;
    const t = x ^ (x << 11);
    state = [y, z, w, w ^ (w >>> 19) ^ t ^ (t >>> 8)];
    return (state[3] >>> 0) / 2 ** 32;
  };
}

let host: Intl.ResolvedDateTimeFormatOptions | undefined;

/** The zone and locale that this worker started in. */
function hostSettings(): Intl.ResolvedDateTimeFormatOptions {
  host ??= new Intl.DateTimeFormat().resolvedOptions();
  return host;
}

let utc: boolean | undefined;

function systemIsUtc(): boolean {
  utc ??= ifPresent(() => realpathSync("/etc/localtime"))?.endsWith("/UTC") ?? true;
  return utc;
}

function inZone(tz: string): boolean {
  const plain = (zone: string): string => zone.replace(/^Etc\//, "");
  // Asking Intl loads its data, which a worker that vise started, or on a plain server, need not wait for.
  const evident = process.env.TZ === tz || (tz === "UTC" && process.env.TZ === undefined && systemIsUtc());
  return (!host && evident) || plain(hostSettings().timeZone ?? "") === plain(tz);
}

/** Whether this worker's zone, locale or variables could explain a mismatch by themselves. */
export function isForeign({ stubs, env }: Pick<WorkerConfig, "stubs" | "env">): boolean {
  const language = stubs.lang.replace(/[.@].*/, "");
  const locale = language === "C" || language === "POSIX" ? "en-US" : language.replace("_", "-");
  const lacksEnv = Object.entries(env).some(([name, value]) => process.env[name] !== value);
  return !inZone(stubs.tz) || hostSettings().locale !== locale || Boolean(process.env.FORCE_COLOR) || lacksEnv;
}
