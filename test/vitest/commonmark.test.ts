import { join } from "node:path";
import spec from "commonmark-spec";
import { expect, test } from "vitest";
import { expectOutcome, freeze } from "../support/index.js";
import { OWN_MODULES, testFile, vitestProject } from "../support/vitest.js";

test("marked 15.0.11 differs from 15.0.7 in the same nine of CommonMark's examples as on the command line", async () => {
  // The spec prints a tab as an arrow.
  const cases = spec.tests.map(({ number, markdown }) => [`cases/${number}.md`, markdown.replaceAll("→", "\t")]);
  const repo = vitestProject({
    ...Object.fromEntries(cases),
    "marked.test.js": testFile(`
      import { marked } from "marked";
      probe.files("render", "cases/*.md", ({ text }) => marked.parse(text));`),
  });
  repo.link("marked", join(OWN_MODULES, "marked-15.0.7"));
  await freeze(repo);

  repo.remove("node_modules/marked");
  repo.link("marked", join(OWN_MODULES, "marked-15.0.11"));
  const reply = await repo.json("gate");
  const nine = [497, 507, 573, 574, 575, 576, 577, 585, 589];
  expectOutcome(
    reply,
    "behavior",
    nine.map((number) => `marked.test.js > render > cases/${number}.md`),
  );
  expect(reply.counts).toMatchObject({ declared: 652, pass: 643 });
});
