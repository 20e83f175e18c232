import { expect, test } from "vitest";
import { escaped, lookAlikesIn } from "../../src/diff/escapes.js";

test("a Cyrillic letter is escaped only where it takes the place of its Latin twin", () => {
  const [before, after] = ["\u0434\u0430 admin", "\u0434\u0430 \u0430dmin"];
  expect(escaped(after, lookAlikesIn(before, after))).toBe("\u0434\u0430 \\u{430}dmin");
});
