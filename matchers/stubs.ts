import { AsyncLocalStorage } from "node:async_hooks";
import { realpathSync } from "node:fs";
import { performance } from "node:perf_hooks";
import type { BlockOptions } from "../src/manifest/schema.js";
import type { Stubs } from "../src/model/baseline.js";
import type { RulesVersion } from "../src/model/rules.js";
import type { WorkerConfig } from "../src/probes/vitest/protocol.js";
import { ifPresent } from "../src/util/files.js";
import { seeded } from "../src/values/seeded.js";
import { type Answers, answerWith, FIXED_NOW, replaceGlobals } from "../src/values/stand-ins.js";
import { vitest } from "./vitest-internals.js";

const NEARLY_NOW_MS = 60_000;

/** Taken early, so that no spy or fake timer reaches it. */
const uptime = performance.now.bind(performance);

/** The two ways to fix what the globals answer. Rules 1 replace them. */
type Method = "replace" | "answer";

interface BlockState extends Answers {
  method: Method;
}

/** Among concurrent tests, only the calls that descend from a probe see the stubs. That is slower, so it is not always. */
const concurrent = new AsyncLocalStorage<BlockState>();
let alone: BlockState | undefined;
/** For each method: how many of its blocks are running, and what to undo after the last. */
const inUse = new Map<Method, { blocks: number; undo(): void }>();

export interface AppliedStubs {
  run<Value>(body: () => Value): Value;
  release(): void;
  hasReadFrozenClock(): boolean;
}

/** Fixes the date, the zone and Math.random for one probe. Timers are left alone. */
export function applyStubs(
  { seed, tz }: Stubs,
  { overlapping, rules, clock }: { overlapping: boolean; rules: RulesVersion; clock: BlockOptions["clock"] },
): AppliedStubs {
  let wasRead = false;
  const frozenClock = (): number => {
    wasRead = true;
    return FIXED_NOW;
  };
  const method: Method = rules === 1 ? "replace" : "answer";
  const state = { method, now: clock === "running" ? runningClock() : frozenClock, random: seeded(seed) };
  const globals = inUse.get(method) ?? { blocks: 0, undo: stubGlobals(method) };
  inUse.set(method, globals);
  globals.blocks++;
  // The zone belongs to the whole process, and a worker thread cannot change it at all. The reporter sees to those cases.
  const restoreZone = overlapping || inZone(tz) ? undefined : setZone(tz);
  if (!overlapping) alone = state;
  let released = false;
  return {
    run: (body) => (overlapping ? concurrent.run(state, body) : body()),
    hasReadFrozenClock: () => wasRead,
    release() {
      if (released) return;
      released = true;
      if (alone === state) alone = undefined;
      restoreZone?.();
      if (--globals.blocks > 0) return;
      inUse.delete(method);
      globals.undo();
    },
  };
}

function runningClock(): () => number {
  const start = uptime();
  return () => FIXED_NOW + Math.floor(uptime() - start);
}

function stubGlobals(method: Method): () => void {
  const keepDate = adoptFakeClock();
  const answers = (): BlockState | undefined => {
    const state = concurrent.getStore() ?? alone;
    return state?.method === method ? state : undefined;
  };
  return method === "replace" ? replaceGlobals(answers, { keepDate }) : answerWith(answers);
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
