import { expect, test } from "vitest";
import { ResultSizes } from "../../src/scenarios/calls/result-sizes.js";

const call = (name, option = undefined) => ({
  call: { name },
  args: option ? ["a", { entries: [[option, true]] }] : ["a"],
});

test("a function or an option that gives huge results gets fewer turns, and no other call does", () => {
  const sizes = new ResultSizes();
  sizes.note(call("parse"), 100);
  sizes.note(call("parse", "debug"), 5000);
  sizes.note(call("dump"), 10_000_000);
  const calls = [call("parse"), call("parse", "strict"), call("parse", "debug"), call("dump", "strict")];
  expect(calls.map((each) => Math.min(1, sizes.shareFor(each)))).toEqual([1, 1, 0.1, 0.01]);
});
