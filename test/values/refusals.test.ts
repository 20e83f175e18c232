import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { serialize } from "../../src/values/serialize.js";
import { flat, refusal, text } from "./support.js";

const MIB = 1024 * 1024;
const table = new WeakMap();
const lookUp = (owner) => table.get(owner);

class Vault {
  #secret = 1;
  opensWith(guess) {
    return guess === this.#secret;
  }
}
class Minified {
  read() {
    return lookUp(this);
  }
}
class Holder {
  constructor(held) {
    this.held = held;
  }
}

function nest(levels, wrap, value = 0) {
  for (let level = 0; level < levels; level++) value = wrap(value);
  return value;
}

test.each(
  [
    ["a Promise", Promise.resolve()],
    ["a WeakMap", new WeakMap()],
    ["an iterator", [].values()],
    ["a generator", (function* () {})()],
    ["a stream", Readable.from([])],
    ["an instance of FinalizationRegistry", new FinalizationRegistry(() => {})],
    ["an instance of Vault", new Vault()],
    ["an instance of Minified", new Minified()],
    ["an imitation of Map", Object.create(Map.prototype)],
    ["a Proxy that hides a Map", new Proxy(new Map(), {})],
    ["a Proxy that lists none of its keys", new Proxy({}, { get: (_, key) => (key === "then" ? undefined : 1) })],
  ].map(([what, value]) => [what, () => value]),
)("%s shows nothing: it is refused in plain data, and noted inside an instance", (what, get) => {
  expect(refusal({ items: [get()] })).toContain(`value.items[0] is ${what}, whose state vise cannot see; `);
  expect(flat(new Holder(get()))).toBe(`class Holder { "held": <${what}>, }`);
  expect(serialize(new Holder(get())).blindSpots).toEqual([`${what} only as being there`]);
});

test("a function is refused as the whole value", () => {
  expect(refusal(() => 1)).toBe("value is a function, whose state vise cannot see; call it");
});

test("a revoked proxy, a trap that throws and an endless iterator are each named", () => {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  expect(refusal(new Holder(proxy))).toMatch(/^value\.held is a revoked Proxy; /);

  const ownKeys = () => {
    throw new Error("no keys");
  };
  expect(refusal([new Proxy({}, { ownKeys })])).toMatch(/^value\[0\] threw when it was read \(Error: no keys\)/);

  class Naturals {
    *[Symbol.iterator]() {
      for (let n = 0; ; n++) yield n;
    }
  }
  expect(refusal({ all: new Naturals() })).toMatch(/^value\.all yields more than the limit of 1,000,000 items; /);
  expect(refusal(new Naturals()[Symbol.iterator]())).toMatch(/^value yields more than the limit/);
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
