import { expect, test } from "vitest";
import { failureDigest } from "../../src/reply/digest.js";

const digestOf = (diff) =>
  failureDigest({ failures: { a: { detail: "stdout changed", diff } }, next: { action: "revert", detail: "undo it" } });

test("a digest says when it cuts a diff, and only then", () => {
  expect(digestOf("+ x\n".repeat(1000))).toContain("the rest may differ too");
  expect(digestOf("+ x")).toBe("a: stdout changed\n+ x\n\nnext: revert — undo it");
});
