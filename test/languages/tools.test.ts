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
