import { expect, test } from "vitest";
import { drive, preparedRun } from "./fakes.js";

const done = (leave?: string) => ({ kind: "done", leave });
const botched = { kind: "botched", why: "the turn was empty" };
const down = { kind: "unreachable", why: "503" };
const rewriting = (leave: string) => ({ kinds: "pass", leave });

test.each([
  ["every check passes", { rounds: ["pass pass"] }, "passed", "pass", "every check passed"],
  ["a failure is mended", { rounds: ["pass fail", "pass"] }, "passed", "fail pass", "every check passed"],
  ["no attempt passes", { rounds: ["fail"] }, "failed", "fail fail fail", "no pass in 3 attempts"],
  ["no check ran", { rounds: [""] }, "void", "void", "no check ran"],
  ["a check fails beside a crash", { rounds: ["inconclusive fail", "pass"] }, "passed", "fail pass", "passed"],
  ["a person is needed, and the next round would pass", { rounds: ["fail halt", "pass"] }, "void", "void", "said halt"],
  ["two rounds are inconclusive", { rounds: ["inconclusive", "inconclusive", "pass"] }, "passed", "pass", "passed"],
  ["three are", { rounds: [...Array(3).fill("pass inconclusive"), "pass"] }, "void", "void", "inconclusive 3 times"],
  ["the agent changes nothing", { turns: [done("initial")] }, "failed", "fail fail", "stalled"],
  [
    "the agent leaves a failed tree as it is",
    { turns: [done("a")], rounds: ["fail", "pass"] },
    "failed",
    "fail fail",
    "stalled",
  ],
  ["the agent breaches a guard", { turns: [done("forbidden")] }, "void", "void", "a contract was changed"],
  ["a botched turn does", { turns: [{ ...botched, leave: "forbidden" }] }, "void", "void", "a contract was changed"],
  [
    "a check does",
    { rounds: [{ kinds: "pass", breach: "while the checks ran, a contract was changed" }] },
    "void",
    "void",
    "while the checks ran, a contract was changed",
  ],
  ["the agent botches every turn", { turns: [botched] }, "failed", "fail fail fail", "no pass"],
  [
    "a botched turn's work is finished",
    { turns: [{ ...botched, leave: "a" }, done("a")] },
    "passed",
    "fail pass",
    "passed",
  ],
  ["the provider refuses", { turns: [{ kind: "refused", why: "401" }] }, "void", "unfinished", "could not work: 401"],
  [
    "the money ends in mid-turn",
    { turns: [{ kind: "out-of-money" }], maxCost: 1 },
    "failed",
    "unfinished",
    "cost cap of $1",
  ],
  [
    "it ends with an attempt",
    { turns: [{ ...done(), cost: 1 }], rounds: ["fail"], maxCost: 1 },
    "failed",
    "fail",
    "cost cap",
  ],
  ["it ends in an outage", { turns: [{ ...down, cost: 1 }, done()], maxCost: 1 }, "failed", "unfinished", "cost cap"],
])("when %s", async (_what, script, state, verdicts, reason) => {
  const result = await drive(script);
  expect(result).toMatchObject({ verdicts, ending: { state, reason: expect.stringContaining(reason) } });
  expect("commit" in result.ending).toBe(state === "passed");
});

test.each([
  ["new work", {}, "turn check"],
  ["an inconclusive round", { rounds: ["inconclusive", "pass"] }, "turn check check"],
  ["an empty turn, then no change", { turns: [{ ...botched, leave: "initial" }, done("initial")] }, "turn turn"],
  ["a breach", { turns: [done("forbidden")] }, "turn"],
])("%s takes these steps", async (_what, script, log) => {
  expect((await drive(script)).log.join(" ")).toBe(log);
});

test("after a check that rewrites the work, the tree that passed is committed", async () => {
  const { ending, log } = await drive({ rounds: [rewriting("tidy"), "pass"] });
  expect([ending.commit, log.join(" ")]).toEqual(["commit of tidy", "turn check check"]);
});

test.each([
  ["mended", { state: "passed", commit: "commit of mended" }, ["check"]],
  ["forbidden", { state: "void", reason: "a contract was changed" }, []],
])("a run that was killed in a check goes on with the tree that a person left: %s", async (edited, ending, log) => {
  const run = preparedRun({ step: { name: "check", tree: "a", rounds: 0, flakes: 0 } });
  expect(await drive({ run, edited })).toMatchObject({ ending, log });
});

test("each attempt gets its model and the last failure's output, and the last model serves the rest", async () => {
  const models = ["small", "large"].map((model) => ({ model, effort: "low" }));
  const { run, prompts } = await drive({ models, rounds: ["fail inconclusive"] });
  expect(run.timeline.map(({ config }) => config.model)).toEqual(["small", "large", "large"]);
  expect(prompts.map((prompt) => prompt.match(/output of \w+/g))).toEqual([
    null,
    ["output of fail"],
    ["output of fail"],
  ]);
});

test.each([
  ["doubles its wait", [down, down, done()], [1000, 2000]],
  [
    "waits as it is told, up to five minutes",
    [{ ...down, retryAfterMs: 5 }, { ...down, retryAfterMs: 1e9 }, done()],
    [5, 300_000],
  ],
  ["starts again after progress", [down, down, { ...down, progressed: true }, done()], [1000, 2000, 1000]],
])("in an outage the loop %s, and uses no attempt", async (_what, turns, waits) => {
  expect(await drive({ turns })).toMatchObject({ waits, verdicts: "pass" });
});

test("a provider that stays down ends the run, which goes on in the same attempt with its spend", async () => {
  const { ending, run, waits } = await drive({ turns: [{ ...down, cost: 1 }, down] });
  expect([ending.state, ending.outage, waits.length]).toEqual(["void", "unreachable", 6]);
  const resumed = await drive({ run: { ...run, step: { name: "turn" } }, turns: [{ ...done(), cost: 2 }] });
  expect(resumed.run.timeline).toMatchObject([{ verdict: "pass", usage: { cost: 3 } }]);
  expect(resumed.prompts[0]).toContain("interrupted");
});

test.each([
  ["attempts", { rounds: ["fail"] }],
  ["cost", { turns: [{ kind: "out-of-money" }] }],
])("an ending names the cap on %s, so that the run can go on", async (cap, script) => {
  expect((await drive(script)).ending.cap).toBe(cap);
});

test("spending is saved at once, and a run goes on from any saved step to the same commit", async () => {
  const { saved } = await drive({ turns: [{ ...done("a"), cost: 1 }] });
  expect(saved.map(({ step, timeline }) => `${step.name} ${timeline[0].usage.cost}`).join()).toBe(
    "turn undefined,turn 1,check 1,commit 1,ended 1",
  );
  for (const run of saved) expect((await drive({ run, turns: [done("a")] })).ending.commit).toBe("commit of a");
});

test("a stored run that has met a flake is not checked again", async () => {
  const run = preparedRun({ step: { name: "check", tree: "a", rounds: 1, flakes: 1 } });
  expect(await drive({ run })).toMatchObject({ ending: { state: "void" }, log: [] });
});
