import { expect, test } from "vitest";
import { isEmptyLcov } from "../../src/coverage/lcov.js";
import { manifest, recorded } from "../support/index.js";

test.each([
  ["", true],
  ["\uFEFF\r\n", true],
  ["TN:\nSF:a.c\nend_of_record\n", true],
  ["TN:\nSF:a.c\nDA:1,0\nend_of_record\n", false],
  ["SQLite format 3", false],
])("whether %j is an empty LCOV file", (text, isEmpty) => expect(isEmptyLcov(text)).toBe(isEmpty));

test("an empty LCOV file and an unmet pin that times out are named in the notes", async () => {
  const repo = await recorded({
    "vise.toml": manifest({
      hollow: '[ -z "$VISE_COVERAGE" ] || : > "$VISE_COVERAGE/out.info"',
      pin: { run: '[ -z "$VISE_COVERAGE" ] || sleep 30', timeout: 1, expect: { exit: 7 } },
    }),
    "app.c": "int main() {}\n",
  });
  const { notes } = await repo.json("coverage --all");
  expect(notes.join("\n")).toMatch(/pin \(timed out after 1 s\)\nhollow \(out\.info\) wrote an empty LCOV file/);
});

test("a probe that times out is named", async () => {
  const repo = await recorded({
    "vise.toml": manifest({ quick: "true", slow: { run: '[ -z "$VISE_COVERAGE" ] || sleep 30', timeout: 1 } }),
    "app.c": "int main() {}\n",
  });
  const { exit, output } = await repo.vise("coverage --all");
  expect([exit, output]).toEqual([2, expect.stringMatching(/slow.*timed out after 1 s/)]);
});
