// Each scenario draws from its own sequence, so what ran before it does not matter.

import crypto from "node:crypto";
import { seeded } from "../../../../values/seeded.js";
import { callingFiles, comingTestFile, isProjects } from "../callers.js";
import { type Callable, patch } from "../patch.js";
import { plan } from "../plan.js";
import { type Realm, tests } from "../realms.js";
import { context, current, perRecording, state } from "../recording.js";

const LARGEST_FILL = 65_536;

/** One for each kind of draw, so that a draw of one kind more does not shift the others. */
const sequencesOf = perRecording(({ scenario }) => ({
  numbers: seeded(`${plan.seed} numbers ${scenario.id}`),
  bytes: seeded(`${plan.seed} bytes ${scenario.id}`),
}));

/** For draws outside a scenario's context, by what they are for. */
const others = new Map<string, () => number>();
/** Stands for which of the project's modules have drawn as they loaded, and in which order. */
export const loadingDraws = { digest: 0 };

export function forgetDraws(): void {
  others.clear();
  loadingDraws.digest = 0;
}

/** Undefined in a process that runs no test, where tools need names that no other process has. */
function draw(kind: "numbers" | "bytes", realm: Realm = tests.latest): (() => number) | undefined {
  if (state.isReading) return undefined;
  const recording = current();
  if (recording && context.getStore()) {
    recording.draws++;
    return sequencesOf(recording)[kind];
  }
  const file = comingTestFile(realm);
  if (file === undefined) return undefined;
  // The runner draws whenever it happens to, so each package has a sequence of its own.
  const [caller = ""] = callingFiles();
  const key = `${plan.seed} ${kind} ${file} ${isProjects(caller) ? "" : caller}`;
  if (isProjects(caller)) loadingDraws.digest = Math.floor(2 ** 32 * seeded(`${loadingDraws.digest} ${caller}`)());
  const sequence = others.get(key) ?? seeded(key.replaceAll(plan.top, ""));
  others.set(key, sequence);
  return sequence;
}

export function pinMathRandom(realm: Realm): void {
  patch(realm.Math, "random", (real) => draw("numbers", realm)?.() ?? real());
}

export function pinCrypto(): void {
  const refill = (view: unknown, offset: unknown = 0, size?: unknown): unknown => {
    const next = ArrayBuffer.isView(view) && view.byteLength <= LARGEST_FILL && draw("bytes");
    if (!next) return view;
    const unit = Number(Object(view).BYTES_PER_ELEMENT ?? 1);
    const start = Number(offset) * unit;
    const bytes = new Uint8Array(view.buffer, view.byteOffset + start, Number(size) * unit || view.byteLength - start);
    for (let at = 0; at < bytes.length; at++) bytes[at] = next() * 256;
    return view;
  };
  const webcrypto = Object.getPrototypeOf(crypto.webcrypto);
  patch(webcrypto, "getRandomValues", (real) => refill(real()));
  patch(crypto, "randomFillSync", (real, [, offset, size]) => refill(real(), offset, size));
  patch(crypto, "randomBytes", (real, [size, callback]) => {
    if (typeof callback !== "function") return refill(real());
    const bytes = refill(real([size]));
    return process.nextTick(callback as Callable, null, bytes);
  });
  patch(crypto, "randomInt", (real, args) => {
    const result = real();
    const [least, limit] = (args.length === 1 ? [0, args[0]] : args) as [number, number];
    const next = typeof result === "number" && draw("numbers");
    return next ? least + Math.floor(next() * (limit - least)) : result;
  });
  for (const owner of [crypto, webcrypto]) {
    patch(owner, "randomUUID", (real) => {
      const hex = (refill(Buffer.from(String(real()).replaceAll("-", ""), "hex")) as Buffer).toString("hex");
      return hex.replace(/(.{8})(.{4}).(.{3}).(.{3})(.{12})/, "$1-$2-4$3-8$4-$5");
    });
  }
}
