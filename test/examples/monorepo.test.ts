import { expect, test } from "vitest";
import { expectOutcome } from "../support/index.js";
import { recordedExample } from "./copy.js";

test("one baseline covers every project, and catches a change where another package feels it", async () => {
  const repo = await recordedExample("monorepo");
  const expectRun = async (flags: string, exit: number, verdict: string) =>
    expect(await repo.vitest(`run --reporter=vise ${flags}`)).toMatchObject({
      exit,
      stdout: expect.stringContaining(verdict),
    });
  await expectRun("", 0, "GATE GREEN — 6/6");

  repo.replace("packages/money/money.js", "Math.round", "Math.floor");
  expectOutcome(await repo.json("gate"), "behavior", [
    "packages/receipt/receipt.test.js > receipt > packages/receipt/orders/lunch.json",
    "print",
  ]);
  await expectRun("", 1, "GATE RED [behavior] — 4/6");
  await expectRun("--project money", 0, "GATE PARTIAL — 3/3 judged, 3 not run");
});
