import { createHash, createSecretKey } from "node:crypto";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import * as support from "./support.js";

const refusal = (value, options) => support.refusal(value, { rules: 1, ...options });
const text = (value, options) => support.text(value, { rules: 1, ...options });

const table = new WeakMap();
const lookUp = (owner) => table.get(owner);

class Account {
  #balance = 1;
  toJSON() {
    return this.#balance;
  }
}
class Savings extends Account {}
class Tabled {
  read() {
    return table.get(this);
  }
}
class Indirect {
  get size() {
    return lookUp(this);
  }
}
const enclose = (secret) =>
  new (class Enclosed {
    get secret() {
      return secret;
    }
  })();

test.each(
  [
    ["a function", () => {}],
    ["a Promise", Promise.resolve()],
    ["a WeakMap", new WeakMap()],
    ["a WeakSet", new WeakSet()],
    ["WeakRef", new WeakRef(table)],
    ["an iterator", [].values()],
    ["an iterator", new Map().keys()],
    ["an iterator", new URLSearchParams().keys()],
    ["a generator", (function* () {})()],
    ["a Proxy", new Proxy({}, {})],
    ["a Proxy", Object.create(new Proxy({}, {}))],
    ["Response", new Response("a")],
    ["Request", new Request("https://example.com")],
    ["Blob", new Blob([])],
    ["FormData", new FormData()],
    ["ReadableStream", new ReadableStream()],
    ["AbortController", new AbortController()],
    ["NumberFormat", new Intl.NumberFormat()],
    ["cannot see", Readable.from([])],
    ["cannot see", createHash("sha256")],
    ["cannot see", createSecretKey(Buffer.of(1))],
    ["Account with private fields", new Account()],
    ["Account with private fields", new Savings()],
    ["Tabled with private fields", new Tabled()],
    ["Indirect with the getter size", new Indirect()],
    ["Enclosed with the getter secret", enclose(1)],
    ["an imitation of Map", Object.create(Map.prototype)],
    ["an imitation of URL", Object.create(URL.prototype)],
    ["a replaced prototype", Object.setPrototypeOf(new Map(), null)],
  ].map(([reason, socket]) => [reason, { items: [{ socket }] }]),
)("refuses %s (%#)", (reason, value) => {
  expect(refusal(value)).toMatch(/^value\.items\[0\]\.socket is /);
  expect(refusal(value)).toContain(reason);
});

test("an own getter is refused without being called, unless masked", () => {
  const value = Object.defineProperty({}, "a b", { enumerable: true, get: () => expect.unreachable() });
  expect(refusal(value)).toMatch(/^value\["a b"\] is a getter/);
  expect(text(value, { mask: () => true })).toContain("<masked>");
});
