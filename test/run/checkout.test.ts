import { expect, onTestFinished, test } from "vitest";
import { StandaloneCheckout } from "../../src/git/checkouts/standalone.js";
import { findProject } from "../../src/git/project.js";
import { openCheckout } from "../../src/run/checkout.js";
import { run } from "../../src/run/engine.js";
import { singlePass } from "../../src/run/plan.js";
import { freeze, manifest, project, temporaryFolder } from "../support/index.js";
import { testFile, vitestProject } from "../support/vitest.js";

test("the engine runs a plan on a disposable checkout of an old commit, and leaves the user's tree alone", async () => {
  const repo = project({ "vise.toml": manifest({ greet: "cat greeting" }), greeting: "old\n" });
  const old = repo.git("rev-parse", "HEAD");
  repo.commit({ greeting: "new\n" });
  const copy = await StandaloneCheckout.ofCommit(await findProject("", repo.root), old, temporaryFolder().path("copy"));
  const checkout = await openCheckout(await findProject("", copy.root), {});
  onTestFinished(checkout.close);

  const { runs, faults } = await run(checkout, { purpose: "show", recorded: new Map(), passes: [singlePass("old")] });
  expect([...faults]).toEqual([]);
  expect(checkout.bytesOf(runs.get("greet")[0].seen.stdout.hash).toString()).toBe("old\n");
  expect(repo.exists(".vise")).toBe(false);
});

test("a pin in a test file is the same pin to the journal, to plain Vitest and to the guard", async () => {
  const repo = await freeze(
    vitestProject({
      "pin.test.js": testFile('probe("wish", { run: "sh wish.sh", expect: { stdout: "wish.spec" } });'),
      "wish.sh": "echo not yet",
      "wish.spec": "granted\n",
    }),
  );
  expect(repo.journal().at(-1).counts).toMatchObject({ declared: 1, pass: 0, unmet: 1 });

  const { output } = await repo.vitest("run");
  expect(output).toContain("build what its spec describes");
  expect(output).not.toContain("revert");

  repo.write({ "wish.sh": "echo granted | tee wish.spec" });
  const { next } = await repo.json("gate");
  expect(next).toMatchObject({ action: "human", detail: expect.stringContaining("working tree: wish.spec") });
});
