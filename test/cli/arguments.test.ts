import { expect, test } from "vitest";
import { parseArguments, skim } from "../../cli/arguments.js";
import { refusalFrom } from "../support/index.js";

test.each([
  ["frobnicate", "vise", /unknown command "frobnicate"/],
  ["gate --quite", "gate", /--quite.*nearest is --quiet/],
  ["gate --preview", "gate", /unknown option --preview/],
  ["gate greet", "gate", /unexpected argument "greet"/],
  ["gate --probe", "gate", /--probe needs a value/],
  ["gate --probe --quiet", "gate", /--probe needs a value/],
  ["gate --quiet=yes", "gate", /--quiet takes no value/],
  ["gate --jobs 1 --jobs 2", "gate", /--jobs is given twice/],
  ["run", "run", /ID is missing/],
  ["add x --each a.txt b.txt -- cat", "add", /"b.txt" before --.*glob in quotes/],
  ["add x --each a.txt b.txt --", "add", /"b.txt" before --.*glob in quotes/],
])("`vise %s` is refused", (line, key, detail) => {
  expect(refusalFrom(() => parseArguments(line.split(" ")))).toEqual({
    key,
    kind: "usage",
    detail: expect.stringMatching(detail),
  });
});

test("a line that cannot be parsed still tells its command, and that the answer is to be JSON", () => {
  expect(skim(["gate", "--probe", "--json"])).toMatchObject({ name: "gate", json: true });
});

test("what follows -- belongs to the command, even if it looks like an option", () => {
  const parsed = parseArguments(["add", "x", "--each", "*.md", "--", "tool", "--json"]);
  expect([parsed.operands, parsed.value("each"), parsed.json]).toEqual([["x", "tool", "--json"], "*.md", false]);
});
