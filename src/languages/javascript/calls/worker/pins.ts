// The clock and the random numbers, which start afresh for each call. Timers take no time: the clock jumps to each.

import crypto from "node:crypto";
import { install } from "@sinonjs/fake-timers";
import { seeded } from "../../../../values/seeded.js";
import { answerWith, FIXED_NOW } from "../../../../values/stand-ins.js";

const seed = process.env.VISE_SEED ?? "";
/** Taken before the fakes replace it. */
export const realNow = performance.now.bind(performance);

const clock = install({
  now: FIXED_NOW,
  toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval", "performance", "hrtime"],
});
let random: (() => number) | undefined;
const answers = {
  now: () => clock.now,
  random: (): number => {
    random ??= seeded(seed);
    return random();
  },
};

export function pinGlobals(): void {
  answerWith(() => answers);
  const fill = <View extends ArrayBufferView>(view: View, offset = 0, size = view.byteLength - offset): View => {
    const bytes = new Uint8Array(view.buffer, view.byteOffset + offset, size);
    for (let at = 0; at < size; at++) bytes[at] = answers.random() * 256;
    return view;
  };
  const randomUUID = (): string =>
    fill(Buffer.alloc(16))
      .toString("hex")
      .replace(/(.{8})(.{4}).(.{3}).(.{3})(.{12})/, "$1-$2-4$3-8$4-$5");
  const randomBytes = (size: number, callback?: (error: null, bytes: Buffer) => void): Buffer | undefined => {
    const bytes = fill(Buffer.alloc(size));
    return callback ? void process.nextTick(callback, null, bytes) : bytes;
  };
  Object.assign(crypto, { randomUUID, randomBytes, randomFillSync: fill });
  Object.assign(crypto.webcrypto, { randomUUID, getRandomValues: fill });
}

export function resetPins(): void {
  random = undefined;
  if (clock.now !== FIXED_NOW || hasTimers()) clock.reset();
}

/** In milliseconds, since the call began. */
export function elapsed(): number {
  return clock.now - FIXED_NOW;
}

export function hasTimers(): boolean {
  return clock.countTimers() > 0;
}

export function fireNextTimer(): void {
  clock.next();
}
