import { expect, test } from "vitest";
import { expectOutcome, explanation, manifest, project, recorded } from "../support/index.js";

const MANIFEST = manifest({ greet: "echo hello" }, { vise: { protect: ["**/__snapshots__/**"] } });

test.for([
  ["an edit", "echo changed > test/__snapshots__/a.snap", "a.snap"],
  ["an addition", "echo new > test/__snapshots__/c.snap", "c.snap"],
  ["a removal", "rm test/__snapshots__/b.snap", "b.snap"],
])("%s among protected files needs the operator, even once committed", async ([, change, named]) => {
  const repo = await recorded({
    "vise.toml": MANIFEST,
    "test/__snapshots__/a.snap": "a\n",
    "test/__snapshots__/b.snap": "b\n",
  });
  repo.write({ "test/unprotected.js": "" });
  expectOutcome(await repo.json("gate"), "green");

  await repo.shell(change);
  repo.commit();
  const reply = await repo.json("gate");
  expectOutcome(reply, "human");
  expect(explanation(reply)).toContain(named);
});

test("dropping `protect` from the manifest does not lift it", async () => {
  const repo = await recorded({ "vise.toml": MANIFEST, "__snapshots__/a.snap": "a\n" });
  repo.write({ "vise.toml": manifest({ greet: "echo hello" }), "__snapshots__/a.snap": "changed\n" });
  expectOutcome(await repo.json("gate"), "human");
});

test("a pattern that matches nothing is refused", async () => {
  const reply = await project({ "vise.toml": MANIFEST }).json("record");
  expectOutcome(reply, "human");
  expect(explanation(reply)).toContain("**/__snapshots__/**");
});
