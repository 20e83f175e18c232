import { createHash, createSecretKey } from "node:crypto";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { serialize } from "../../src/values/serialize.js";
import { refusal, text } from "./support.js";

const MIB = 1024 * 1024;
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

function nest(levels, wrap, value = 0) {
  for (let level = 0; level < levels; level++) value = wrap(value);
  return value;
}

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

test("paths lead through Maps and Sets", () => {
  expect(refusal(new Map([["k", new Set([1, table])]]))).toMatch(/^value\.get\("k"\)\.values\(\)\[1\] is/);
  expect(refusal(new Map([[table, 1]]))).toMatch(/^value\.keys\(\)\[0\] is/);
});

test("1,000 levels pass, and more are refused in a short message", () => {
  expect(text(nest(1000, (value) => [value])).split("\n")).toHaveLength(2002);
  for (const levels of [1001, 100_000]) {
    expect(refusal(nest(levels, (value) => [value]))).toMatch(/^value.{1,80} is nested past the limit of 1,000/);
  }
});

test("64 MiB pass", () => {
  expect(serialize(Buffer.alloc(64 * MIB)).bytes.length).toBe(64 * MIB);
});

test.each([
  ["bytes", () => Buffer.alloc(64 * MIB + 1)],
  ["nested bytes", () => [Buffer.alloc(64 * MIB)]],
  ["a string, counted in bytes", () => "é".repeat(32 * MIB + 1)],
  ["a nested string", () => ["é".repeat(32 * MIB)]],
  ["newlines, deeply indented", () => nest(900, (value) => [value], "\n".repeat(MIB))],
  ["a value that doubles at each level", () => nest(200, (value) => [value, value])],
])("more are refused: %s", (_, make) => {
  expect(refusal(make())).toContain("64 MiB");
});
