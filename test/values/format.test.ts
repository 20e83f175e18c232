import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { expect, onTestFinished, test, vi } from "vitest";
import { serialize, serializeThrown } from "../../src/values/serialize.js";
import { flat, text } from "./support.js";

const assign = Object.assign;

function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return serializeThrown(error).bytes.toString();
  }
}

class Point {
  x = 1;
  colour = "#fff";
  get double() {
    return this.x * 2;
  }
}
class Registry extends Map {}
class Missing extends TypeError {
  get code() {
    return "E_MISSING";
  }
}

test("strings and bytes are exact, and copied", () => {
  expect(serialize("é\r\n😀")).toEqual({ format: "string", bytes: Buffer.from("é\r\n😀") });
  expect(serialize(Buffer.of(255))).toEqual({ format: "Buffer", bytes: Buffer.of(255) });
  const view = Uint8Array.of(1, 2, 3).subarray(1);
  const serialized = serialize(view);
  view.fill(0);
  expect(serialized).toEqual({ format: "Uint8Array", bytes: Buffer.of(2, 3) });
  expect(serialize("\ud800")).toEqual({ format: "value/3", bytes: Buffer.from('"\\ud800"\n') });
});

test.each([1, 5000])("%d bytes with an added property are not only bytes", (size) => {
  expect(serialize(Buffer.alloc(size)).format).toBe("Buffer");
  expect(text(Object.defineProperty(Buffer.alloc(size), "tag", { value: 1 }))).toContain('(hidden) "tag": 1');
});

test("each entry, and each line of a string, has a line", () => {
  expect(text({ list: [1], note: "a\nb\n" })).toBe(
    '{\n  "list": [\n    1,\n  ],\n  "note": "a\\n" +\n    "b\\n",\n}\n',
  );
});

test.each(
  [
    [[0, -0, 1n, "1", NaN, null, undefined], '[ 0, -0, 1n, "1", NaN, null, undefined, ]'],
    [
      [Symbol(), Symbol(""), Symbol.for("a"), Symbol.iterator],
      '[ Symbol(), Symbol(""), Symbol.for("a"), Symbol.iterator, ]',
    ],
    [assign(new Array(2 ** 32 - 1), { 1: 1, a: 2 }), '[ <1 empty>, 1, <4294967293 empty>, "a": 2, ]'],
    [JSON.parse('{"__proto__":1}'), '{ "__proto__": 1, }'],
    [{ [Symbol("k")]: 1 }, '{ [Symbol("k")]: 1, }'],
    [Object.defineProperty({}, "a", { value: 1 }), '{ (hidden) "a": 1, }'],
    [Object.create(null), "(null prototype) {}"],
    [Object.create({ a: 1 }), '{ (inherited) "a": 1, }'],
    [Object.freeze([]), "(frozen) []"],
    [new Point(), 'class Point { "x": 1, "colour": "#fff", }'],
    [assign(new Registry([["a", 1]]), { a: 2 }), 'class Registry extends Map { "a" => 1, "a": 2, }'],
    [new Map([[{}, 1]]), "Map { {} => 1, }"],
    [new Set([2, 1]), "Set [ 2, 1, ]"],
    [assign(new Date(0), { a: 1 }), 'Date("1970-01-01T00:00:00.000Z") { "a": 1, }'],
    [new Date(NaN), "Date(NaN)"],
    [assign(/a/g, { lastIndex: 2 }), 'RegExp("a", "g") { (hidden) "lastIndex": 2, }'],
    [
      [-0, "ab", true, 1n, Symbol()].map(Object),
      '[ Number(-0), String("ab"), Boolean(true), BigInt(1n), Symbol(Symbol()), ]',
    ],
    [[Buffer.of(255, 1), Float64Array.of(-0)], "[ Buffer [ ff01, ], Float64Array [ -0, ], ]"],
    [Uint8Array.of(1, 2).buffer, "ArrayBuffer [ 0102, ]"],
    [new DataView(Uint8Array.of(1, 2).buffer, 1), "DataView [ 02, ]"],
    [new URL("https://example.com/?a#b"), 'URL("https://example.com/?a#b")'],
    [new URLSearchParams("a=1&a=2"), 'URLSearchParams { "a" => "1", "a" => "2", }'],
    [new Headers({ B: "1", a: "2" }), 'Headers { "a" => "2", "b" => "1", }'],
    [assign(new Error("a", { cause: 1 }), { code: "E" }), 'Error { "message": "a", "cause": 1, "code": "E", }'],
    [new AggregateError([1], "a"), 'AggregateError { "message": "a", "errors": [ 1, ], }'],
    [new Missing("a"), 'class Missing extends TypeError { "message": "a", (inherited) "code": "E_MISSING", }'],
    [
      new DOMException("a", "AbortError"),
      'DOMException { (inherited) "name": "AbortError", (inherited) "message": "a", }',
    ],
  ].map(([value, expected]) => [expected, value]),
)("writes %s", (expected, value) => {
  expect(flat(value)).toBe(expected);
  expect(flat(value, { rules: 1 })).toBe(expected);
});

test("a cycle names its target, and a shared object prints in full", () => {
  const shared = { n: 1 };
  const loop = {};
  loop.self = loop;
  expect(flat([shared, shared, loop, loop])).toBe(
    '[ { "n": 1, }, (same as value[0]) { "n": 1, }, { "self": <cycle to value[2]>, }, (same as value[2]) { "self": <cycle to value[3]>, }, ]',
  );
});

test("values of another realm print like ours", () => {
  const source = `[{}, new Map([[1, new Set([/a/])]]), new Date(0), new RangeError("a"), new Uint8Array(999), Object(1)]`;
  expect(text(runInNewContext(source))).toBe(text(new Function(`return ${source}`)()));
  expect(serialize(runInNewContext("new Uint8Array(1)")).format).toBe("Uint8Array");
});

test("a date made under fake timers is a date", () => {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => vi.useRealTimers());
  expect(flat(new Date())).toBe('Date("1970-01-01T00:00:00.000Z")');
});

test("sortKeys orders objects and Maps, but not Sets", () => {
  const value = { b: new Map(Object.entries({ z: 1, y: 2 })), a: new Set([2, 1]) };
  expect(flat(value, { sortKeys: true })).toBe('{ "a": Set [ 2, 1, ], "b": Map { "y" => 2, "z" => 1, }, }');
});

test("a masked value is not looked into, and is masked only at its own path", () => {
  const shared = { id: 1 };
  const value = { list: [() => {}, shared, shared], map: new Map([["k", Promise.resolve()]]) };
  const mask = (path) => ["list.0", "list.1.id", "map.k"].includes(path.join("."));
  expect(flat(value, { mask })).toBe(
    '{ "list": [ <masked>, { "id": <masked>, }, (same as value.list[1]) { "id": 1, }, ], "map": Map { "k" => <masked>, }, }',
  );
});

test("anything thrown has its own format, without import numbers", () => {
  expect(serializeThrown("a")).toEqual({ format: "thrown/3", bytes: Buffer.from('throws "a"\n') });
  expect(serializeThrown(new Error("__vite_ssr_import_12__.a, __vi_import_0__.b")).bytes.toString()).toBe(
    'throws Error {\n  "message": "__import__.a, __import__.b",\n}\n',
  );
});

test.each([
  ["ENOENT", () => readFileSync("no such file")],
  ["ERR_INVALID_ARG_TYPE", () => execFileSync(1)],
  ["ERR_INVALID_URL", () => new URL("")],
  ["ERR_FS_EISDIR", () => rmSync(import.meta.dirname)],
])("Node's own %s is accepted", (code, action) => {
  expect(thrownBy(action)).toContain(`"code": "${code}"`);
  expect(thrownBy(action)).not.toMatch(/stack|kIsNodeError/);
});

test("Headers stays unloaded for other values", () => {
  const original = Object.getOwnPropertyDescriptor(globalThis, "Headers");
  const get = vi.fn();
  Object.defineProperty(globalThis, "Headers", { get, configurable: true });
  onTestFinished(() => void Object.defineProperty(globalThis, "Headers", original));
  text([new Point(), new Map(), new URL("about:blank"), new Error("a")]);
  expect(get).not.toHaveBeenCalled();
});
