import { expect, test } from "vitest";
import { vitestProject } from "../support/vitest.js";

test("a project runs its own Vitest and the installed vise, and stays clean", async () => {
  const repo = vitestProject({ "sum.test.js": 'import { test } from "vitest";\ntest("sum", () => {});\n' });
  const { exit, output } = await repo.vitest("run --coverage");
  expect(exit, output).toBe(0);
  expect((await repo.json("version")).exit).toBe(0);
  expect(repo.git("status", "--porcelain")).toBe("");
});
