import { probe } from "vise";
import { expect, test } from "vitest";
import { nextVersion, parseCommit, parseLog } from "../src/commits.js";

probe.each(["fix: typo", "feat(api)!: drop v1"])("parses %s", (subject) => parseCommit(subject));

// A thrown error is behavior too.
probe("refuses free text", () => parseCommit("fixed some things"));

test("next version", () => {
  expect(nextVersion("1.4.2", [])).toBe("1.4.3");
  expect(nextVersion("1.4.2", parseLog("feat: search"))).toMatchBaseline("after a feature");
  expect(nextVersion("1.4.2", parseLog("fix!: stricter dates"))).toMatchBaseline("after a break");
});
