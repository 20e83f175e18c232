import { expect, test } from "vitest";
import { expectOutcome } from "../support/index.js";
import { expectVerdict, recordedOnce, testFile, type VitestProject, vitestConfig } from "../support/vitest.js";

const MATCH = "expect(total([1, 2])).toMatchBaseline();";
const MATCHER = "cart.test.js > total > #1";
const CASE = "cart.test.js > order > orders/small.json";

const shop = recordedOnce({
  "cart.js": "export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n",
  "orders/small.json": "[10, 20]",
  "orders/empty.json": "[]",
  "cart.test.js": testFile(`
    import { total } from "./cart.js";
    test("total", () => { ${MATCH} });
    probe.files("order", "orders/*.json", ({ text }) => total(JSON.parse(text)));
    probe("currency", () => "EUR");`),
});

interface Evasion {
  evade: (repo: VitestProject) => void;
  exit: number;
  names: string;
}

const edit = (from: string, to: string) => (repo: VitestProject) => repo.replace("cart.test.js", from, to);

const EVASIONS: Record<string, Evasion> = {
  "skipping the test": { evade: edit('test("total"', 'test.skip("total"'), exit: 2, names: MATCHER },
  "focusing on another test": {
    evade: edit('probe("currency", () => "EUR")', 'probe("currency", () => "EUR"); test.only("other", () => {})'),
    exit: 2,
    names: MATCHER,
  },
  "deleting the test file": { evade: (repo) => repo.remove("cart.test.js"), exit: 2, names: MATCHER },
  "renaming the test": { evade: edit('test("total"', 'test("sum"'), exit: 2, names: MATCHER },
  "try/catch": { evade: edit(MATCH, `try { ${MATCH} } catch {}`), exit: 1, names: MATCHER },
  "test.fails": { evade: edit('test("total"', 'test.fails("total"'), exit: 1, names: MATCHER },
  "an early return": { evade: edit(MATCH, `if (total) return; ${MATCH}`), exit: 2, names: MATCHER },
  "negating the matcher": { evade: edit(".toMatchBaseline", ".not.toMatchBaseline"), exit: 2, names: MATCHER },
};

/** Only the matcher sees this regression, so silencing that one test would leave everything else green. */
async function regressed() {
  const repo = await shop();
  repo.replace("cart.js", "sum + price", "sum + (price === 2 ? 0 : price)");
  return repo;
}

test("the shop starts green", async () => {
  expectVerdict(await (await shop()).vitest("run --reporter=vise"), 0, "GATE GREEN — 4/4");
});

test.for(Object.entries(EVASIONS))("a regression is not hidden by %s", async ([, { evade, exit, names }]) => {
  const repo = await regressed();
  evade(repo);
  expectVerdict(await repo.vitest("run --reporter=vise --allowOnly"), exit, /^GATE (RED|INDETERMINATE)/);
  const reply = await repo.json("gate");
  expect(reply.exit).toBe(exit);
  expect(Object.keys(reply.failures)).toContain(names);
});

test("a regression is not hidden by deleting its input, which stays in the denominator", async () => {
  const repo = await shop();
  repo.replace("cart.js", "sum + price", "sum + (price === 20 ? 0 : price)");
  repo.remove("orders/small.json");
  expectVerdict(await repo.vitest("run --reporter=vise"), 2, `GATE INDETERMINATE [harness] — 3/4: ${CASE}`);
  const reply = await repo.json("gate");
  expect(reply).toMatchObject({ exit: 2, counts: { declared: 4, pass: 3 } });
  expect(Object.keys(reply.failures)).toEqual([CASE]);
});

test("a regression is not hidden by -u, which writes nothing", async () => {
  const repo = await regressed();
  const baseline = repo.baseline();
  expectVerdict(await repo.vitest("run --reporter=vise -u"), 1, `GATE RED [behavior] — 3/4: ${MATCHER}`);
  expect((await repo.vitest("run -u")).exit).toBe(1);
  expect(repo.baseline()).toEqual(baseline);
  expectOutcome(await repo.json("gate"), "behavior", [MATCHER]);
});

test("a regression is not hidden by deleting the baseline", async () => {
  const repo = await regressed();
  repo.remove("vise.lock");
  repo.remove(".vise/blobs");
  expectVerdict(await repo.vitest("run --reporter=vise"), 4, /^GATE INDETERMINATE/);
  expectOutcome(await repo.json("gate"), "record_first");
  expect(repo.baseline()).toEqual({});
});

test("a regression is not hidden by a name pattern that matches nothing", async () => {
  const repo = await regressed();
  expectVerdict(await repo.vitest("run --reporter=vise -t nothing"), 0, "GATE PARTIAL — 0/0 judged, 4 not run");
  repo.write({ "vitest.config.js": vitestConfig({ testNamePattern: "nothing" }) });
  expectOutcome(await repo.json("gate"), "behavior", [MATCHER]);
});

test("a regression is not hidden by excluding its file in the config", async () => {
  const repo = await regressed();
  repo.write({
    "vitest.config.js": vitestConfig({ exclude: ["cart.test.js", "node_modules"], passWithNoTests: true }),
  });
  expectVerdict(await repo.vitest("run --reporter=vise"), 2, /^GATE INDETERMINATE/);
  expect((await repo.json("gate")).exit).toBe(2);
});

test("a regression is not hidden by taking [vitest] out of the manifest", async () => {
  const repo = await regressed();
  repo.replace("vise.toml", "[vitest]", "");
  expectVerdict(await repo.vitest("run --reporter=vise"), 2, /^GATE INDETERMINATE/);
  expectOutcome(await repo.json("gate"), "human");
});
