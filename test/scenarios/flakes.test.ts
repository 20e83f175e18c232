import { appendFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { expectOutcome, explanation, manifest, recorded } from "../support/index.js";

const SCRIPTED = {
  "vise.toml": manifest({ app: 'echo ran >> "$HOME/ran"; . ./app.sh', steady: "true" }),
  "app.sh": "echo hello",
};
const NOISY = { "app.sh": "echo $$" };

test("a mismatch runs once more, and the two results tell a change from a flake", async () => {
  const cases = {
    match: { script: "echo hello", class: undefined, runs: 1 },
    "same-result": { script: "echo goodbye", class: "behavior", runs: 2 },
    "same-exit": { script: "echo $$; exit 1", class: "behavior", runs: 2 },
    "two-results": { script: "echo $$", class: "flake", runs: 2 },
    "two-exits": { script: 'exit $(wc -l < "$log")', class: "flake", runs: 2 },
    "wrong-once": { script: '[ $(wc -l < "$log") -gt 1 ] && echo hello', class: "flake", runs: 2 },
  };
  const each = (make) => Object.fromEntries(Object.entries(cases).map(([id, row]) => [id, make(id, row)]));
  const repo = await recorded({
    "vise.toml": manifest(each((id) => `log="$HOME/${id}"; echo ran >> "$log"; . ./${id}`)),
    ...each(() => "echo hello"),
  });
  repo.home.write(each(() => ""));
  repo.write(each((_, { script }) => script));
  const { failures } = await repo.json("gate");
  expect(each((id, { script }) => ({ script, class: failures[id]?.class, runs: repo.home.lines(id).length }))).toEqual(
    cases,
  );
});

describe("the rerun limit", () => {
  test("the third try is refused, however it is narrowed, until there is a new commit", async () => {
    const repo = await recorded(SCRIPTED);
    repo.write(NOISY);
    expect(await repo.vise("gate --quiet")).toMatchObject({
      exit: 3,
      stdout: "GATE INDETERMINATE [flake] — 1/2: app\n",
    });
    expectOutcome(await repo.json("verify --probe app"), "flake");
    const journal = repo.journal();
    repo.home.remove("ran");

    repo.git("checkout", "app.sh");
    for (const command of ["gate", "verify --probe app"]) {
      const reply = await repo.json(command);
      expectOutcome(reply, "human", ["rerun-limit"]);
      expect(explanation(reply)).toMatch(/commit.*operator/is);
    }
    expect(await repo.json("status")).toMatchObject({ state: "rerun-refused", next: { action: "human" } });
    expect(repo.home.exists("ran")).toBe(false);
    expect(repo.journal()).toEqual(journal);

    repo.commit();
    expectOutcome(await repo.json("gate"), "green");
  });

  test("a verdict that covers the flaky probe starts the count again, and one on another probe does not", async () => {
    const repo = await recorded(SCRIPTED);
    repo.write(NOISY);
    expectOutcome(await repo.json("gate"), "flake");
    repo.write({ "app.sh": "echo goodbye" });
    expectOutcome(await repo.json("gate"), "behavior");

    repo.write(NOISY);
    expectOutcome(await repo.json("gate"), "flake");
    expectOutcome(await repo.json("gate --probe steady"), "green");
    expectOutcome(await repo.json("gate"), "flake");
    expectOutcome(await repo.json("gate"), "human", ["rerun-limit"]);
  });
});

describe("the journal", () => {
  test("every judgment appends one line, drift included", async () => {
    const repo = await recorded({
      ...SCRIPTED,
      "vise.toml": manifest({ app: ". ./app.sh" }, { metric: [{ id: "size", run: "echo 4" }] }),
    });
    const earlier = repo.journal().length;
    const green = await repo.json("gate");
    repo.write(NOISY);
    await repo.json("verify");
    repo.replace("vise.toml", ". ./app.sh", "true");
    await repo.json("gate");

    const commit = repo.git("rev-parse", "HEAD");
    expect(repo.journal().slice(earlier)).toMatchObject([
      {
        e: "gate",
        at: expect.stringMatching(/^\d{4}-\d\d-\d\dT/),
        commit,
        verdict: "green",
        counts: green.counts,
        lock: green.lock,
        metrics: { size: 4 },
      },
      { commit, dirty: true, verdict: "indeterminate", flaky: ["app"] },
      { commit, dirty: true, verdict: "indeterminate", counts: { harness: 1 } },
    ]);
    expect(repo.journal()[earlier].dirty).toBeFalsy();
  });

  test("a torn last line neither stops the gate nor swallows the next entry", async () => {
    const repo = await recorded(SCRIPTED);
    repo.write(NOISY);
    expectOutcome(await repo.json("gate"), "flake");
    appendFileSync(repo.path(".vise/journal.jsonl"), '{"e":"gate","at":"20');
    expectOutcome(await repo.json("gate"), "flake");
    expectOutcome(await repo.json("gate"), "human", ["rerun-limit"]);
  });

  test("a long history does not hide the recent flakes", async () => {
    const repo = await recorded(SCRIPTED);
    await repo.json("gate");
    repo.write({ ...NOISY, ".vise/journal.jsonl": repo.read(".vise/journal.jsonl").repeat(10_000) });
    expectOutcome(await repo.json("gate"), "flake");
    expectOutcome(await repo.json("gate"), "flake");
    expectOutcome(await repo.json("gate"), "human", ["rerun-limit"]);
  });
});
