// Jest, jsdom and Vitest's vm pools run tests among globals of their own.

import vm from "node:vm";
import { attempt, patch } from "./patch.js";

export type Realm = typeof globalThis;

export function onNewRealm(equip: (realm: Realm) => void): void {
  patch(vm, "createContext", (real) => {
    const context = real() as vm.Context;
    attempt(() => equip(vm.runInContext("globalThis", context)));
    return context;
  });
}

/** The globals of the test file that loaded last, and those that a runner made last. */
export const tests: Record<"realm" | "latest", Realm> = { realm: globalThis, latest: globalThis };
