// What `value/3` tells apart, and `value/2` does not.
import { createECDH, createHash, createSecretKey, generateKeyPairSync, webcrypto } from "node:crypto";
import { EventEmitter } from "node:events";
import { expect, test } from "vitest";
import { flat, text } from "./support.js";

class HttpError extends Error {}
class Tagged extends URL {}
const notFound = (Base) => new (class NotFound extends Base {})("http://a/");
const shared = { n: 1 };
const frozen = Object.freeze({ list: [] });
const locked = (field) => Object.defineProperty({}, "a", { value: 1, enumerable: true, ...field });

class Grid {
  constructor(rows) {
    Object.assign(this, { rows });
  }
}

test.for<[string, unknown, unknown]>([
  ["a base class", notFound(HttpError), notFound(Error)],
  ["a base class over a web interface", notFound(Tagged), notFound(URL)],
  ["a shared object", { a: shared, b: [shared] }, { a: shared, b: [{ n: 1 }] }],
  ["shared rows of an instance", new Grid(Array(2).fill([])), new Grid([[], []])],
  ["a shared list in a frozen object", [frozen, frozen], [frozen, Object.freeze({ list: [] })]],
  ["a read-only field", locked({ configurable: true }), { a: 1 }],
  ["a field that cannot be deleted", locked({ writable: true }), { a: 1 }],
])("%s counts, but not for older entries", ([, one, other]) => {
  expect(text(one)).not.toBe(text(other));
  expect(text(one, { rules: 2 })).toBe(text(other, { rules: 2 }));
});

const ecdh = (key: string) => {
  const exchange = createECDH("prime256v1");
  exchange.setPrivateKey(key.repeat(32), "hex");
  return exchange;
};
const pairs = [0, 1].map(() => generateKeyPairSync("ed25519"));

test.for<[string, (n: number) => unknown]>([
  ["NumberFormat", (n) => new Intl.NumberFormat("en", { maximumFractionDigits: n })],
  ["DateTimeFormat", (n) => new Intl.DateTimeFormat("en", { timeZone: ["UTC", "Asia/Tokyo"][n] })],
  ["Collator", (n) => new Intl.Collator("en", { numeric: n > 0 })],
  ["secret key", (n) => createSecretKey(Buffer.from([n]))],
  ["public key", (n) => pairs[n]?.publicKey],
  ["private key", (n) => pairs[n]?.privateKey],
  ["CryptoKey", (n) => webcrypto.subtle.importKey("raw", new Uint8Array(16).fill(n), "AES-GCM", false, ["encrypt"])],
  ["Hash", (n) => createHash("sha256").update(String(n))],
  ["ECDH", (n) => ecdh(`0${n + 1}`)],
  ["WeakRef", (n) => new WeakRef([shared, frozen][n] ?? {})],
])("the data of a %s counts, even inside an instance", async ([, make]) => {
  const [one, again, other] = await Promise.all([0, 0, 1].map(async (n) => text(new Grid(await make(n)))));
  expect(again).toBe(one);
  expect(other).not.toBe(one);
});

test("reading a hash does not use it up, and a key is never written", () => {
  const hash = createHash("md5").update("a");
  expect(flat(hash)).toBe('Hash { digest(): "0cc175b9c0f1b6a831c399e269772661", }');
  expect(hash.digest("hex")).toBe("0cc175b9c0f1b6a831c399e269772661");
  expect(flat(hash)).toBe("Hash { digest(): <throws>, }");
  expect(flat(createSecretKey(Buffer.from("hunter2")))).toMatch(
    /^KeyObject \{ "type": "secret", export\(\): <sha256 \w{64}>, \}$/,
  );
});

test("every named class of an instance is written", () => {
  const mixin = (Base) => class extends Base {};
  expect(flat(notFound(mixin(HttpError)))).toBe(
    'class NotFound extends HttpError extends Error { "message": "http://a/", }',
  );
  expect(flat(new (class Bus extends EventEmitter {})())).toMatch(/^class Bus extends EventEmitter \{/);
  expect(flat(new (class Prices extends Intl.NumberFormat {})())).toMatch(/^class Prices extends Intl.NumberFormat \{/);
});

test("sharing does not count where a refactor is free to share or to copy", () => {
  const [now, constant, code] = [new Date(0), Object.freeze({ a: 1 }), () => 1];
  expect(text([now, now, constant, constant, code, code])).not.toContain("same as");

  class Cart {
    #items = shared;
    _cache = shared;
    first = shared;
    get items() {
      return this.#items;
    }
  }
  expect(text(new Cart())).not.toContain("same as");
});
