import { expect, test } from "vitest";
import { expectOutcome, freeze } from "../support/index.js";
import { vitestProject } from "../support/vitest.js";

const HEAD = 'import { probe } from "vise";\nimport { big } from "../big.js";\n';

test("--new --at runs a new test file, with its helper, on the old code", async () => {
  const repo = await freeze(
    vitestProject({
      "big.js": "export const big = (n) => n >= 2;",
      "test/one.test.js": `${HEAD}probe("one", () => big(1));`,
    }),
  );
  repo.write({
    "big.js": "export const big = (n) => n > 2;",
    "test/edge.js": "export const EDGE = 2;",
    "test/edge.test.js": `${HEAD}import { EDGE } from "./edge.js";\nprobe("edge", () => big(EDGE));`,
  });
  expect(await repo.json("record --new --at HEAD")).toMatchObject({ exit: 0, counts: { pass: 1 } });
  expectOutcome(await repo.json("gate"), "behavior", [expect.stringContaining("edge")]);
});
