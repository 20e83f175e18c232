import { expect, test } from "vitest";
import { Folder } from "../support/index.js";
import { CLEAR, PYTHONS, pythonProject, VARY } from "./support.js";

const service = () =>
  pythonProject(new Folder(new URL("../../examples/stock-service", import.meta.url).pathname).files());
const APP = "stock/app.py";
const AS_NUMBER = [APP, "left.count < LOW_STOCK", "int(left.count < LOW_STOCK)"];
const LAST_ITEMS = [APP, "wanted > item.count", "wanted >= item.count"];

test("the example shows what its tests do not assert, and is clear on an honest edit in spite of its times", async () => {
  const { after } = service();
  const { shown, differences } = await after([AS_NUMBER]);
  expect(shown).toBe('stock/app.py:29 | as written |  | - json["reorder"]: True + json["reorder"]: 1');
  expect(differences[0].test).toEqual({ file: "tests/test_app.py", line: 16, title: "test_a_sale_lowers_the_stock" });
  expect(
    await after([[APP, "wanted > item.count", "item.count < wanted"]], ["--runs", "600", "--seed", "1"]),
  ).toMatchObject({
    ...{ ...CLEAR, tests: 4 },
    variations: expect.toSatisfy((count) => count > 10),
  });
});

test("a varied test finds the mistake beside an accepted change, and is saved as a test", async () => {
  const { repo, after } = service();
  const { differences } = await after([AS_NUMBER]);
  const reply = await after([AS_NUMBER, LAST_ITEMS], [...VARY, "--accept", differences[0].id, "--save"]);
  expect(reply.shown).toMatch(/^stock\/app.py:26 \| \d+ for \d+ \|.*status_code: 409/);
  expect(reply.next.detail).toContain("saved a failing test in tests/test_app.py");
  const passes = async () =>
    (await repo.shell(`${PYTHONS.newest}/bin/python -B -m pytest -p no:cacheprovider`)).exit === 0;
  expect(await passes()).toBe(false);
  repo.git("checkout", APP);
  expect(await passes()).toBe(true);
});
