import * as path from "node:path";
import { expect, test } from "vitest";
import { serialize, serializeThrown } from "../../src/values/serialize.js";
import { flat } from "./support.js";

const fail = (message) => {
  throw new RangeError(message);
};
const secrets = new WeakMap();
const secretOf = (owner) => secrets.get(owner);

class Money {
  #cents;
  label = "price";
  constructor(cents) {
    this.#cents = cents;
  }
  get currency() {
    return "EUR";
  }
  toJSON() {
    return { cents: this.#cents };
  }
}
class Redacted {
  password = "x";
  toJSON() {
    return { length: this.password.length };
  }
}
class Token {
  constructor(text) {
    secrets.set(this, text);
  }
  toString() {
    return secretOf(this);
  }
}
class Queue {
  name = "jobs";
  _head = 1;
  _items = ["done", "next"];
  *[Symbol.iterator]() {
    yield* this._items.slice(this._head);
  }
}
class Table {
  *entries() {
    yield ["b", 1];
    yield ["a", 2];
  }
}
Table.prototype[Symbol.iterator] = Table.prototype.entries;
class Ratio {
  #value;
  constructor(value) {
    this.#value = value;
  }
  get inverse() {
    return new Ratio(1 / this.#value);
  }
  get value() {
    return this.#value;
  }
}
class Link {
  #next;
  constructor(next) {
    this.#next = next;
  }
  get next() {
    return this.#next;
  }
}
class Subscribers {
  writes = 0;
  read() {}
  written() {
    this.writes++;
  }
}
class Cell {
  subscribers = new Subscribers();
  _value = 0;
  get value() {
    this.subscribers.read();
    return this._value;
  }
  set value(value) {
    this._value = value;
    this.subscribers.written();
  }
}
const closure = (secret) => ({ toJSON: () => secret });

test.each(
  [
    [new Proxy({ a: [1] }, { get: (target, key) => (key === "a" ? 2 : target[key]) }), '{ "a": 2, }'],
    [new Proxy([1], {}), "[ 1, ]"],
    [new Proxy(new Map([[1, 2]]), { get: (map, key) => map[key]?.bind?.(map) }), "Map { 1 => 2, }"],
    [Object.defineProperty({}, "a", { enumerable: true, get: () => 1 }), '{ "a": 1, }'],
    [
      Object.defineProperty({}, "a", { enumerable: true, get: () => fail("no") }),
      '{ "a": <throws "RangeError: no">, }',
    ],
    [{ count: 1, add() {} }, '{ "count": 1, "add": <function>, }'],
    [Object.assign(() => {}, { version: 1 }), '<function> { "version": 1, }'],
    [new Money(5), 'class Money { toJSON(): { "cents": 5, }, "label": "price", (getter) "currency": "EUR", }'],
    [new Redacted(), 'class Redacted { "password": "x", }'],
    [new Token("a"), 'class Token { toString(): "a", }'],
    [closure(1), '{ toJSON(): 1, "toJSON": <function>, }'],
    [new Queue(), 'class Queue [ "next", "name": "jobs", ]'],
    [new Table(), 'class Table { "b" => 1, "a" => 2, }'],
    [new Ratio(2), 'class Ratio { (getter) "inverse": <a new instance>, (getter) "value": 2, }'],
    [new Link(new Link(1)), 'class Link { (getter) "next": class Link { (getter) "next": 1, }, }'],
    [Object.assign(new Cell(), { value: 3 }), 'class Cell { (getter) "value": 3, }'],
    [new Set([1]).values(), "Iterator [ 1, ]"],
    [[globalThis, process, performance], "[ <globalThis>, <process>, <performance>, ]"],
  ].map(([value, expected]) => [expected, () => value]),
)("writes %s", (expected, get) => {
  expect(flat(get())).toBe(expected);
});

test("a getter with a side effect is read once, and the data beside it as it was", () => {
  const counter = {
    get next() {
      return ++this.count;
    },
    count: 0,
  };
  expect(flat(counter)).toBe('{ "next": 1, "count": 0, }');
  expect(counter.count).toBe(1);
});

test("a module's exports are sorted", () => {
  const exported = (keys) => ({ [Symbol.toStringTag]: "Module", ...Object.fromEntries(keys.map((key) => [key, key])) });
  expect(flat(exported(["b", "a"]))).toBe(flat(exported(["a", "b"])));
  expect(flat(path)).toContain('"join": <function>');
});

test("masks and sortKeys reach into a public face", () => {
  expect(flat(new Money(5), { mask: (keys) => keys.join() === "cents" })).toContain('"cents": <masked>');
  expect(flat(new Table(), { sortKeys: true })).toBe('class Table { "a" => 2, "b" => 1, }');
});

test("an error with private state is frozen by its face, without the stack that its toJSON gives", () => {
  class Failed extends Error {
    #status = 404;
    toJSON() {
      return { status: this.#status, stack: this.stack };
    }
  }
  expect(serializeThrown(new Failed("a")).bytes.toString()).toBe(
    'throws class Failed extends Error {\n  toJSON(): {\n    "status": 404,\n  },\n  "message": "a",\n}\n',
  );
});

test("each class that was not seen whole is noted once", () => {
  expect(serialize([new Money(1), new Money(2), new Queue(), new Redacted(), () => {}]).blindSpots).toEqual([
    "Money by its public face only",
    "Queue by its public face only",
    "a function only as being there",
  ]);
});
