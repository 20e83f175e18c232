import { expect, test } from "vitest";
import { versionProblem } from "../../src/probes/vitest/installation.js";

test("a project on an old Vitest learns that it can record without [vitest]", () => {
  expect(JSON.stringify(versionProblem("3.2.4"))).toContain("remove [vitest]");
  expect(versionProblem("4.1.0")).toBeUndefined();
});
