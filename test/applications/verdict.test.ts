import { expect, test } from "vitest";
import { application } from "./support.js";

const SHOP = {
  "src/rates.json": '{\n  "de": 19,\n  "fr": 20\n}\n',
  "src/tax.js": `import rates from "./rates.json" with { type: "json" };
export function tax(net, land) {
  if (net < 0) return -tax(-net, land);
  return (net * rates[land]) / 100;
}\n`,
  "src/total.js": "export const total = (price, count) => price * count;\n",
  "src/grid.js": "export const columns = (w) => Math.floor(window.innerWidth / w);\n",
  "src/report.js": 'import { total } from "./total.js";\nexport const report = () => total(1, 2);\n',
  "src/tests/grade.js": "export const grade = (points) => (points > 50 ? 1 : 0);\n",
  "test/tax.test.js":
    'import test from "node:test";\nimport { tax } from "../src/tax.js";\ntest("taxes", () => void tax(100, "de"));\n',
};
const HARMLESS = ["src/tax.js", "(net * rates[land])", "(rates[land] * net)"];
const shop = (script = "node --test test/*.js", more = {}) =>
  application(script, { ...SHOP, ...more }, { type: "module" });
const placesOf = ({ not_compared }) => not_compared.map(({ place }) => place);

test("beside a harmless edit, each change that no test compares is named", async () => {
  const { after } = shop();
  const reply = await after([
    HARMLESS,
    ["src/rates.json", "20", "2"],
    ["src/tax.js", "-tax(", "tax("],
    ["src/grid.js", "floor", "ceil"],
    ["src/tests/grade.js", "> 50", ">= 50"],
  ]);
  expect(reply).toMatchObject({ exit: 2, verdict: "indeterminate", differences: [], next: { action: "fix_probe" } });
  expect(placesOf(reply).sort()).toEqual(["src/grid.js:1", "src/rates.json:3", "src/tax.js:3", "src/tests/grade.js:1"]);
  expect(reply.next.detail).toMatch(/^write a test that reaches /);
});

test("two sides that fail alike have compared nothing, and a function that gains a default is still called", async () => {
  const { after } = shop();
  const search = ["--runs", "300", "--seed", "1"];
  expect(placesOf(await after([["src/grid.js", "floor", "ceil"]], search))).toEqual(["src/grid.js:1"]);
  const defaulted = await after([["src/total.js", "count) => price *", "count = 1) => price +"]], search);
  expect(defaulted).toMatchObject({ verdict: "red" });
});

test("a test that reaches the place earns the verdict, and so does a person's acceptance until the next edit", async () => {
  const { repo, after, fuzz } = shop();
  const edit = ["src/tax.js", "-tax(-net, land)", "-1 * tax(-net, land)"];
  const [{ id }] = (await after([edit])).not_compared;
  expect(await fuzz(["--accept", id])).toMatchObject({ exit: 0, accepted: [{ id, place: "src/tax.js:3" }] });
  repo.git("commit", "--quiet", "--all", "--message", `Refactor\n\nVise-Accept: ${id}`);
  const since = ["--since", "HEAD~"];
  expect([(await fuzz(since)).exit, (await fuzz([...since, "--no-trailers"])).exit]).toEqual([0, 2]);
  expect(await after([["src/tax.js", "-1 *", "-1.0 * 1 *"]], since)).toMatchObject({
    exit: 2,
    accepted: [],
    notes: [expect.stringContaining(`${id} accepts nothing`)],
  });
  repo.replace("test/tax.test.js", "100", "-100");
  expect(await fuzz([...since, "--no-trailers"])).toMatchObject({ exit: 0, not_compared: [] });
});

test("a wholly harmless change is clear, and names its assets", async () => {
  const { repo, fuzz } = shop();
  repo.write({ "NOTES.md": "a", "src/logo.svg": "<svg/>" });
  repo.replace("src/grid.js", "export", "// Columns\nexport");
  expect(await fuzz()).toMatchObject({ exit: 0, verdict: "clear", assets: ["src/logo.svg"], lines: { changed: 0 } });
});

test("what no longer loads is a difference, though no test imports it or the runner is kinder than Node", async () => {
  const vitest = SHOP["test/tax.test.js"].replace('test from "node:test"', '{ test } from "vitest"');
  const { repo, after, fuzz } = shop("vitest run", { "test/tax.test.js": vitest });
  const inputsOf = ({ differences }) => differences.map(({ input, new: now }) => `${input} ${now}`);
  expect(inputsOf(await after([["src/total.js", "total", "sum"]]))).toEqual([
    expect.stringMatching(/^src\/report\.js:1 import .* src\/total\.js does not export total/),
  ]);
  expect(inputsOf(await after([["src/tax.js", /^/, 'import "./total";\n']]))).toEqual([
    expect.stringMatching(/^import "\.\/src\/tax\.js" it does not load: .*src\/total/),
  ]);
  repo.git("checkout", "--quiet", ".");
  repo.git("rm", "--quiet", "src/total.js");
  expect(inputsOf(await fuzz())).toEqual([expect.stringContaining('there is no module "./total.js"')]);
});

test("a test that vise does not recognize compares nothing", async () => {
  const hidden =
    'import { tax } from "../src/tax.js";\nexport const declare = globalThis.it;\ndeclare("a", () => void tax(-1, "de"));\n';
  const known = SHOP["test/tax.test.js"].replace(/.*\n/, "").replace("test(", "it(");
  const { after } = shop("mocha checks/a.js test/tax.test.js", { "checks/a.js": hidden, "test/tax.test.js": known });
  expect(placesOf(await after([["src/tax.js", "-tax(", "tax("]]))).toEqual(["src/tax.js:3"]);
});

test("a part of a Vue template is compared once it is shown, and a handler once it is called", async () => {
  const { after } = application(
    "vitest run",
    {
      "vitest.config.js":
        'import vue from "@vitejs/plugin-vue";\nexport default { plugins: [vue()], test: { environment: "jsdom" } };',
      "src/Tab.vue": `<script setup>\nconst { open, n } = defineProps(["open", "n"]);\n</script>\n<template>
  <p v-if="open">{{ n + n }}</p>
  <b v-else>{{ n * 3 }}</b>
  <button @click="$emit('close', n - 1)" />
</template>\n`,
      "src/Tab.test.js":
        'import { render } from "@testing-library/vue";\nimport { test } from "vitest";\nimport Tab from "./Tab.vue";\ntest("opens", () => void render(Tab, { props: { open: true, n: 1 } }));',
    },
    { type: "module" },
  );
  const edits = [
    ["n + n", "2 * n"],
    ["n * 3", "n * 4"],
    ["n - 1", "n - 2"],
  ].map((edit) => ["src/Tab.vue", ...edit]);
  expect(await after(edits)).toMatchObject({ differences: [], not_compared: [{ place: "src/Tab.vue:6-7" }] });
});
