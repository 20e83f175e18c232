// Stand-ins for Date, Math.random and Intl's date formats. Outside a probe() block or a call they answer as the real ones do.

import { isNative } from "./prototype-chain.js";

/** Baselines depend on this date: it may never change. */
export const FIXED_NOW = Date.UTC(2000, 0, 1);

/** What the running block's code gets in place of the real answers. */
export interface Answers {
  now(): number;
  random(): number;
}

type Current = () => Answers | undefined;

let current: Current = () => undefined;
let hasDate = false;
let hasRandom = false;
let hasFormats = false;

/**
 * Puts the stand-ins in place for good, at best before the code under test loads. That code may keep `Date` in a table
 * or compare it with a date's constructor, so it must meet the same object at import and in a block.
 */
export function installStandIns(): void {
  if (!hasRandom) Math.random = new Proxy(Math.random, { apply: (real) => current()?.random() ?? real() });
  hasRandom = true;
  if (!hasFormats) fixDefaultOfFormats();
  hasFormats = true;
  // Fake timers are on. The next block tries again.
  if (hasDate || !isNative(Date)) return;
  hasDate = true;
  const RealDate = Date;
  const StandIn = dateStandIn(RealDate, () => current());
  RealDate.prototype.constructor = StandIn;
  let value = StandIn;
  // After faking the date, Vitest puts back the Date that it saw when it started.
  Object.defineProperty(globalThis, "Date", {
    configurable: true,
    get: () => value,
    set: (next: DateConstructor) => {
      value = next === RealDate ? StandIn : next;
    },
  });
}

/** Has the stand-ins ask `answers`. The function that it returns also ends any spy that a block has put on them. */
export function answerWith(answers: Current): () => void {
  installStandIns();
  const [StandIn, { now }, { random }] = [Date, Date, Math];
  current = answers;
  return () => {
    current = () => undefined;
    StandIn.now = now;
    Math.random = random;
  };
}

/** Rules 1: the globals are replaced only while a block runs, so code that has kept them does not notice. */
export function replaceGlobals(answers: Current, { keepDate }: { keepDate: boolean }): () => void {
  const [Before, random] = [Date, Math.random];
  const StandIn = dateStandIn(Before, answers);
  if (!keepDate) globalThis.Date = StandIn;
  Math.random = () => answers()?.random() ?? random();
  return () => {
    // Fake timers that the probe left on hold our Date as the real one. It keeps real time from here on.
    if (globalThis.Date === StandIn) globalThis.Date = Before;
    Math.random = random;
  };
}

/** Given no date, a format reads the system's clock without asking `Date`. */
function fixDefaultOfFormats(): void {
  const withDefault: ProxyHandler<Intl.DateTimeFormat["format" | "formatToParts"]> = {
    apply: (real, self, [date = current()?.now()]) => Reflect.apply(real, self, [date]),
  };
  const { prototype } = Intl.DateTimeFormat;
  Object.assign(prototype, { formatToParts: new Proxy(prototype.formatToParts, withDefault) });
  // `format` is a getter, which gives each instance one bound function.
  const boundFormat = Object.getOwnPropertyDescriptor(prototype, "format")?.get;
  const standIns = new WeakMap<object, unknown>();
  Object.defineProperty(prototype, "format", {
    get() {
      const real = boundFormat?.call(this);
      if (!standIns.has(real)) standIns.set(real, new Proxy(real, withDefault));
      return standIns.get(real);
    },
  });
}

function dateStandIn(Real: DateConstructor, answers: Current): DateConstructor {
  const now = (): number => answers()?.now() ?? Real.now();
  // A spy on `Date.now` replaces this, and never the real one, which Vitest reads.
  let exposedNow: unknown = now;
  const StandIn: DateConstructor = new Proxy(Real, {
    apply: () => new Real(now()).toString(),
    construct: (target, args, newTarget) =>
      Reflect.construct(target, args.length > 0 ? args : [now()], newTarget === StandIn ? target : newTarget),
    get: (target, key) => (key === "now" ? exposedNow : Reflect.get(target, key)),
    getOwnPropertyDescriptor: (target, key) =>
      key === "now"
        ? { value: exposedNow, writable: true, configurable: true }
        : Reflect.getOwnPropertyDescriptor(target, key),
    defineProperty(target, key, descriptor) {
      if (key !== "now") return Reflect.defineProperty(target, key, descriptor);
      exposedNow = descriptor.value;
      return true;
    },
  });
  return StandIn;
}
