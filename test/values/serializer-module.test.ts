import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { serialize } from "../../src/values/serialize.js";
import { loadSerializers } from "../../src/values/serializer-module.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const FILE = "package.json";
const load = (exports: object) => loadSerializers(ROOT, FILE, async () => exports);
const isNumber = (value: unknown) => typeof value === "number";
const fail = () => {
  throw new Error("broken");
};

async function textWith(exported: object, value: unknown) {
  const { seen: serializers } = await load({ default: exported });
  return String((await serialize(value, { serializers })).bytes);
}

test("a module exports one serializer or a list, of which the first that takes a value writes it", async () => {
  const [first, second] = [
    { test: isNumber, print: () => "first" },
    { test: isNumber, serialize: () => "second" },
  ];
  expect(await textWith(second, 1)).toBe("second\n");
  expect(await textWith([first, second], 1)).toBe("first\n");
});

test.for([
  [{ named: {} }, "has no default export"],
  [{ default: null }, "exports something that is not a serializer"],
  [{ default: { test: isNumber } }, "exports something that is not a serializer"],
  [{ default: { test: isNumber, serialize: undefined, print: String } }, "exports something that is not a serializer"],
  [{ default: [{ test: isNumber, print: String }, {}] }, "exports a list whose item 2 is not a serializer"],
] as const)("%j is refused: it %s", async ([exports, cause]) => {
  expect((await load(exports)).failure).toMatchObject({
    cause: `${FILE}, which [values] serializers names, ${cause}`,
    remedy: expect.stringContaining("export by default"),
  });
});

test.for([
  ["missing.js", /^missing\.js.* is not a file$/],
  ["src", /^src.* is not a file$/],
  [FILE, /^package\.json.* does not load: broken$/],
] as const)("%s cannot be loaded", async ([path, cause]) => {
  expect((await loadSerializers(ROOT, path, fail)).failure?.cause).toMatch(cause);
});

test.for([
  [{ test: (value: unknown) => isNumber(value) && fail(), print: String }, "throw (Error: broken)"],
  [{ test: isNumber, serialize: fail }, "throw (Error: broken)"],
  [{ test: isNumber, print: () => 1 }, "return number instead of a string"],
] as const)("a serializer's fault names its module and the place in the value: %#", async ([serializer, fault]) => {
  await expect(textWith(serializer, { price: 1 })).rejects.toThrow(
    `price made a serializer in ${FILE} ${fault}; fix that serializer`,
  );
});
