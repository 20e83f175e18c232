import { expect, test } from "vitest";
import { argumentsFor } from "../../src/languages/javascript/tools.js";

test.for(["--coverage", "--coverage=true", "--coverage.enabled", "--coverage.enabled=false", "--no-coverage"])(
  "Vitest refuses an option that is given twice, so %s is replaced",
  (flag) => {
    expect(argumentsFor("vitest", ["run", flag, "--coverage.include=src"])).toEqual([
      ...["run", "--coverage.include=src"],
      ...["--coverage.enabled=false", "--bail=0"],
    ]);
  },
);

test.for([
  ["mocha", 10, ["--no-bail", "test"]],
  ["mocha", 5, ["test"]],
  ["ava", 6, ["--no-fail-fast", "test"]],
] as const)("%s %d is told to go on after a failure, in words that it knows", ([program, major, wanted]) => {
  expect(argumentsFor(program, ["--bail", "test"], major)).toEqual(wanted);
});
