import { expect, test } from "vitest";
import { expectOutcome, explanation, freeze } from "../support/index.js";
import { expectVerdict, testFile, vitestProject } from "../support/vitest.js";

test("masking data.id leaves data.total guarded", async () => {
  const repo = await freeze(
    vitestProject({
      "order.test.js": testFile(
        'probe("order", { scrub: [{ json: "data.id" }] }, () => ({ data: { id: crypto.randomUUID(), total: 12 } }));',
      ),
    }),
  );
  expectOutcome(await repo.json("gate"), "green");
  repo.replace("order.test.js", "total: 12", "total: 13");
  expectOutcome(await repo.json("gate"), "behavior", ["order.test.js > order"]);
});

test("record names the rule that a noisy probe() needs", async () => {
  const repo = vitestProject({ "id.test.js": testFile('probe("id", {}, () => ({ id: crypto.randomUUID() }));') });
  const { exit, output } = await repo.vise("record");
  expect(exit, output).toBe(3);
  expect(output).toContain('scrub: ["uuid"]');
  repo.replace("id.test.js", "{}", '{ scrub: ["uuid"] }');
  repo.commit();
  await freeze(repo);
});

test("protect puts Vitest's own snapshots beyond the reach of -u", async () => {
  const repo = await freeze(
    vitestProject({
      "vise.toml": '[vise]\nversion = 1\nprotect = ["**/__snapshots__/**"]\n\n[vitest]\n',
      "sum.test.js": testFile('probe("one", () => 1);\ntest("sum", () => expect(1 + 2).toMatchSnapshot());'),
      "__snapshots__/sum.test.js.snap":
        "// Vitest Snapshot v1, https://vitest.dev/guide/snapshot.html\n\nexports[`sum 1`] = `3`;\n",
    }),
  );
  repo.replace("sum.test.js", "1 + 2", "1 + 3");
  expectVerdict(await repo.vitest("run -u --reporter=vise"), 2, /^GATE INDETERMINATE \[harness\]/);
  const reply = await repo.json("gate");
  expectOutcome(reply, "human");
  expect(explanation(reply)).toContain("sum.test.js.snap");
});
