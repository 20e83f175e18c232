import { expect, test } from "vitest";
import { forOperator, repairable } from "../../src/model/failure.js";
import { run } from "../../src/run/engine.js";
import { singlePass } from "../../src/run/plan.js";
import { extend, NO_RESULTS, withFault } from "../../src/run/results.js";

const SEEN = { seen: { exit: 0, files: new Map() } };
const [BROKEN, FOR_A_PERSON] = [repairable("broken", "fix it"), forOperator("moved", "ask")];
const probe = (id, kind, more = {}) => ({ id, kind, runHash: "", deps: new Map(), ...more });

/** A checkout whose first kind finds "found" and "late" by searching, and whose second declares "a", "b" and "c". */
function fakeCheckout({ strays = new Map(), b = {} } = {}) {
  const log: string[] = [];
  const runAll = async (probes, { pass }) => {
    log.push(`${pass.stage}: ${probes.map(({ id }) => id).join(" ")}`);
    return { runs: probes.map(({ id }) => [id, SEEN]), replayables: [] };
  };
  const search = async (sources) => {
    log.push(`search: ${sources ?? "all"}`);
    const probes = [probe("found", "searching"), probe("late", "plain")];
    return { probes, runs: [["found", SEEN]], searched: ["searching"], replayables: [] };
  };
  const declare = () => [probe("a", "plain"), probe("b", "plain", b), probe("c", "plain")];
  const kinds = [
    { name: "searching", declare: () => [], search, run: runAll },
    { name: "plain", declare, run: runAll },
  ];
  return { log, checkout: { manifest: {}, kinds, guard: { inspect: async () => strays } } };
}

const ONCE = { purpose: "replay", recorded: new Map(), passes: [singlePass("first")] };
const everything = (stage) => ({ stage, pick: (probes) => probes });

test.each([
  ["a search is the first run of its own probes", {}, ["search: all", "first: a b c late"], "found a b c late"],
  ["an empty list of sources is no search", { sources: () => [] }, ["first: a b c"], "a b c"],
  ["a run that was not selected is left out", { selects: ({ id }) => id === "b" }, ["search: all", "first: b"], "b"],
  [
    "a kind goes through every pass before the next kind",
    { sources: () => ["x"], passes: [singlePass("first"), everything("second")] },
    ["search: x", "second: found", "first: a b c late", "second: a b c late"],
    "found a b c late",
  ],
  [
    "runs after the first stop do not count",
    { sources: () => [], passes: [{ ...everything("first"), stopAfter: ({ id }) => id === "b" }] },
    ["first: a b c"],
    "a b",
  ],
])("%s", async (_, plan, expectedLog, ran) => {
  const { log, checkout } = fakeCheckout();
  const { runs } = await run(checkout, { ...ONCE, ...plan });
  expect(log).toEqual(expectedLog);
  expect([...runs.keys()].join(" ")).toBe(ran);
});

test("a probe with a problem is a fault, and does not run", async () => {
  const { log, checkout } = fakeCheckout({ b: { problem: BROKEN } });
  const { faults } = await run(checkout, { ...ONCE, sources: () => [], passes: [everything("first")] });
  expect([log, [...faults]]).toEqual([["first: a c"], [["b", BROKEN]]]);
});

test("what the guard finds after a pass is a fault", async () => {
  const { checkout } = fakeCheckout({ strays: new Map([["a", BROKEN]]) });
  expect([...(await run(checkout, ONCE)).faults]).toEqual([["a", BROKEN]]);
});

test("after an earlier fault, probes are declared and nothing runs", async () => {
  const { log, checkout } = fakeCheckout();
  const { probes } = await run(
    checkout,
    { ...ONCE, passes: [everything("first")] },
    withFault(NO_RESULTS, "@x", BROKEN),
  );
  expect([log, [...probes.keys()]]).toEqual([[], ["a", "b", "c"]]);
});

test("the graver fault stays, in whichever order they come", () => {
  expect(withFault(withFault(NO_RESULTS, "a", FOR_A_PERSON), "a", BROKEN).faults.get("a")).toBe(FOR_A_PERSON);
  expect(withFault(withFault(NO_RESULTS, "a", BROKEN), "a", FOR_A_PERSON).faults.get("a")).toBe(FOR_A_PERSON);
});

test("extending results leaves the earlier ones as they were", () => {
  const first = extend(NO_RESULTS, { probes: [probe("a", "plain")], runs: [["a", SEEN]] });
  const copy = structuredClone(first);
  const second = extend(first, { probes: [probe("b", "plain")], runs: [["a", SEEN]], faults: [["a", BROKEN]] });
  expect(first).toEqual(copy);
  expect([second.probes.size, second.runs.get("a")?.length, second.faults.size]).toEqual([2, 2, 1]);
});
