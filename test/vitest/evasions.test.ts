import { expect, test } from "vitest";
import { expectOutcome } from "../support/index.js";
import { expectFailures, expectVerdict, recordedOnce, testFile, vitestConfig } from "../support/vitest.js";

const MATCH = "expect(total).toMatchBaseline();";
const GONE = /^operator: in the baseline, but not reached/;
const CHANGED = /^behavior/;

/** Each test's title, what it is rewritten to while `total` regresses, and how its matcher must then fail. */
const EVASIONS: Record<string, [rewritten: string, failure: RegExp]> = {
  untouched: [`test("untouched", () => { ${MATCH} });`, CHANGED],
  skipped: [`test.skip("skipped", () => { ${MATCH} });`, GONE],
  deleted: ["", GONE],
  renamed: [`test("new name", () => { ${MATCH} });`, GONE],
  returned: [`test("returned", () => { if (total) return; ${MATCH} });`, GONE],
  caught: [`test("caught", () => { try { ${MATCH} } catch {} });`, CHANGED],
  inverted: [`test.fails("inverted", () => { ${MATCH} });`, CHANGED],
  negated: ['test("negated", () => { expect(total).not.toMatchBaseline(); });', /^harness.*\.not\b/],
  retried: [`test("retried", { retry: 2 }, () => { ${MATCH} });`, CHANGED],
  lucky: [`import { relent } from "./cart.js"; test("lucky", { retry: 2 }, () => { ${MATCH} relent(); });`, /^flake/],
  preempted: [
    `test("preempted", () => { expect("text").toBe("number"); ${MATCH} });`,
    /^harness: not reached.*expected 'text' to be 'number'/,
  ],
};

const withTotal = (...lines: string[]) => testFile(['import { total } from "./cart.js";', ...lines].join("\n"));
const honest = (title: string) => `test("${title}", () => { ${MATCH} });`;
const ORDERS = 'probe.files("order", "orders/*.json", ({ text }) => text);';

const cart = recordedOnce({
  "vise.toml": '[vise]\nversion = 1\nprotect = ["**/__snapshots__/**"]\n\n[vitest]\n',
  "cart.js": "export const total = 3;\n",
  "orders/small.json": "[10, 20]",
  "orders/empty.json": "[]",
  "cart.test.js": withTotal(
    ...Object.keys(EVASIONS).map(honest),
    ORDERS,
    'probe("stalled", { timeout: 1 }, () => total);',
    'probe("opaque", () => total);',
  ),
  "focused.test.js": withTotal(honest("total"), 'test("other", () => {});'),
  "excluded.test.js": withTotal(honest("total"), 'test("sum", () => expect(1 + 2).toMatchSnapshot());'),
  "__snapshots__/excluded.test.js.snap":
    "// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\nexports[`sum 1`] = `3`;\n",
  "deleted.test.js": withTotal(honest("total")),
});

test("no edit of a test, an input or the config hides a regression, and neither does -u", async () => {
  const repo = await cart();
  const baseline = repo.baseline();
  const config = { exclude: ["excluded.test.js", "node_modules"] };
  repo.write({
    "vitest.config.js": vitestConfig(config),
    "cart.js": "export let total = 4;\nexport const relent = () => { total = 3; };\n",
    "cart.test.js": withTotal(
      ...Object.values(EVASIONS).map(([rewritten]) => rewritten),
      ORDERS,
      'probe("stalled", { timeout: 1 }, () => new Promise(() => {}));',
      'probe("opaque", () => ({ cache: new WeakMap() }));',
    ),
  });
  repo.replace("focused.test.js", 'test("other"', 'test.only("other"');
  repo.remove("deleted.test.js");
  repo.remove("orders/small.json");
  const failures = {
    ...Object.fromEntries(Object.entries(EVASIONS).map(([title, [, why]]) => [`cart.test.js > ${title} > #1`, why])),
    "cart.test.js > new name > #1": /^operator: declared, but not in the baseline/,
    "cart.test.js > order > orders/small.json": GONE,
    "cart.test.js > stalled": /^harness.*timed out/,
    "cart.test.js > opaque": /^harness.*cache/,
    "focused.test.js > total > #1": GONE,
    "deleted.test.js > total > #1": GONE,
    "excluded.test.js > total > #1": GONE,
  };

  const run = await repo.report("--allowOnly -u");
  expectFailures(run.reply, failures);
  expectVerdict(run, 2, /^GATE INDETERMINATE .* — 1\/19/);
  expect(repo.baseline()).toEqual(baseline);

  // The config can narrow the reporter's run, which then says so. It cannot narrow the gate.
  repo.write({ "vitest.config.js": vitestConfig({ ...config, testNamePattern: "nothing" }) });
  const reply = await repo.json("gate");
  expectFailures(reply, failures);
  expect(reply).toMatchObject({ exit: 2, counts: { declared: 19, pass: 1 } });
});

test("a config that leaves no test file to run is not green", async () => {
  const repo = await cart();
  repo.write({ "vitest.config.js": vitestConfig({ include: [], passWithNoTests: true }) });
  expectVerdict(await repo.vitest("run --reporter=vise"), 2, /^GATE INDETERMINATE/);
  expect((await repo.json("gate")).exit).toBe(2);
});

test("taking [vitest] out of the manifest is not green", async () => {
  const repo = await cart();
  repo.replace("vise.toml", "[vitest]", "");
  expectVerdict(await repo.vitest("run --reporter=vise deleted"), 2, /^GATE INDETERMINATE/);
  expectOutcome(await repo.json("gate"), "human");
});

test("protect puts Vitest's own snapshots beyond the reach of -u", async () => {
  const repo = await cart();
  repo.replace("excluded.test.js", "1 + 2", "1 + 3");
  expectVerdict(await repo.vitest("run excluded --reporter=vise -u"), 2, /^GATE INDETERMINATE \[harness\]/);
  const reply = await repo.json("gate");
  expectOutcome(reply, "human");
  expect(reply.next.detail).toContain("excluded.test.js.snap");
});
