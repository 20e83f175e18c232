import fc from "fast-check";
import { expect, test } from "vitest";
import { serialize } from "../../src/values/serialize.js";

// A recipe is JSON that spells one value in one way. So two values are equal exactly when their recipes are, which is
// a notion of equality that owes nothing to the serializer.
const ATOMS = {
  zero: () => 0,
  minusZero: () => -0,
  bigZero: () => 0n,
  nan: () => NaN,
  null: () => null,
  undefined: () => undefined,
  false: () => false,
  boxedZero: () => Object(0),
  epoch: () => new Date(0),
  invalidDate: () => new Date(NaN),
  pattern: () => /a/g,
  usedPattern: () => Object.assign(/a/g, { lastIndex: 1 }),
};
const units = (text) => Uint16Array.from(text.split(""), (unit) => unit.charCodeAt(0));
const TEXTS = {
  string: (text) => text,
  boxed: (text) => Object(text),
  symbol: (text) => Symbol(text),
  registered: (text) => Symbol.for(text),
  words: units,
  memory: (text) => units(text).buffer,
  buffer: (text) => Buffer.from(units(text).buffer),
  bytes: (text) => new Uint8Array(units(text).buffer),
  view: (text) => new DataView(units(text).buffer),
  error: (text) => new Error(text),
  typeError: (text) => new TypeError(text),
  params: (text) => new URLSearchParams({ a: units(text).join() }),
  headers: (text) => new Headers({ a: units(text).join() }),
};
const HOLDERS = {
  object: () => ({}),
  bare: () => Object.create(null),
  instance: () => new (class A {})(),
  namesake: () => new (class URL {})(),
  array: () => [],
  subarray: () => new (class A extends Array {})(),
  map: () => new Map(),
  set: () => new Set(),
  date: () => new Date(1),
  error: () => new RangeError(),
};
const define = (holder, key, value, enumerable) => Object.defineProperty(holder, key, { value, enumerable });
const SLOTS = {
  property: (holder, key, value) => define(holder, key, value, true),
  hidden: (holder, key, value) => define(holder, key, value, false),
  symbol: (holder, key, value) => define(holder, Symbol(key), value, true),
};

function build(recipe, ancestors = []) {
  if (recipe.atom) return ATOMS[recipe.atom]();
  if (recipe.kind) return TEXTS[recipe.kind](recipe.text);
  if (recipe.loop) return ancestors.at(-1) ?? "no ancestor";
  const holder = HOLDERS[recipe.holder]();
  const inner = (part) => build(part, [...ancestors, holder]);
  const items = recipe.items.map(inner);
  if (Array.isArray(holder)) {
    for (const item of items) holder.length = holder.push(item) + recipe.holes;
    holder.length += recipe.holes + 1;
  } else if (holder instanceof Map) for (const item of items) holder.set([item], recipe.holes);
  else if (holder instanceof Set) for (const item of items) holder.add([item]);
  else holder.items = items;
  if (!Array.isArray(holder)) holder.holes = recipe.holes;
  SLOTS[recipe.slot](holder, recipe.key, inner(recipe.extra));
  return holder;
}

const oneOf = (table) => fc.constantFrom(...Object.keys(table));
const syntax = [
  "0",
  "n",
  "\n",
  "\r",
  "\\",
  '"',
  " +",
  ",",
  ": ",
  "{}",
  "\ud800",
  "\udc00",
  "\ufffd",
  "null",
  "<masked>",
];
const words = fc.string({ unit: fc.constantFrom(...syntax), maxLength: 3 });
const fields = {
  atom: oneOf(ATOMS),
  kind: oneOf(TEXTS),
  text: words,
  holder: oneOf(HOLDERS),
  holes: fc.nat(2),
  slot: oneOf(SLOTS),
  key: fc.oneof(
    words.map((word) => `k${word}`),
    fc.constantFrom("__proto__", "cause", "code", "constructor"),
  ),
};
const record = (model) => fc.record(model, { noNullPrototype: true });
const { recipes } = fc.letrec((tie) => ({
  recipes: fc.oneof(
    { maxDepth: 3 },
    record({ atom: fields.atom }),
    record({ kind: fields.kind, text: fields.text }),
    record({ loop: fc.constant(true) }),
    record({
      holder: fields.holder,
      holes: fields.holes,
      slot: fields.slot,
      key: fields.key,
      items: fc.array(tie("recipes"), { maxLength: 3 }),
      extra: tie("recipes"),
    }),
  ),
}));

const parts = (recipe) => [recipe, ...(recipe.holder ? [...recipe.items, recipe.extra].flatMap(parts) : [])];

/** A recipe and a copy of it with one field of one part changed. */
const nearMisses = fc.tuple(recipes, fc.nat(), fc.nat(), record(fields)).map(([recipe, where, which, fresh]) => {
  const copy = structuredClone(recipe);
  const part = parts(copy)[where % parts(copy).length];
  const field = Object.keys(part)[which % Object.keys(part).length];
  if (field === "items") part.items.reverse();
  else if (field === "extra") part.extra = { atom: fresh.atom };
  else if (field in fresh) part[field] = fresh[field];
  return [recipe, copy];
});

function written(recipe, rules) {
  const { format, bytes } = serialize(build(recipe), { rules });
  return `${format} ${bytes.toString("latin1")}`;
}

test.each([
  ["near misses", nearMisses],
  ["independent pairs", fc.tuple(recipes, recipes)],
  ["values built twice", recipes.map((recipe) => [recipe, recipe])],
])("%s serialize alike exactly when they are equal", (_, pairs) => {
  fc.assert(
    fc.property(pairs, ([a, b]) => {
      for (const rules of [1, 2])
        expect(written(a, rules) === written(b, rules)).toBe(JSON.stringify(a) === JSON.stringify(b));
    }),
    { seed: 1, numRuns: 5000 },
  );
});

test("with sortKeys, the order of keys does not count", () => {
  const entries = fc.uniqueArray(fc.tuple(words, fc.jsonValue()), { selector: ([key]) => key });
  const sorted = (pairs) => serialize([Object.fromEntries(pairs), new Map(pairs)], { sortKeys: true });
  fc.assert(
    fc.property(entries, (pairs) => {
      expect(sorted(pairs.toReversed())).toEqual(sorted(pairs));
    }),
    { seed: 1 },
  );
});
