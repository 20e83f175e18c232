import { expect, test } from "vitest";
import { expectOutcome, temporaryFolder } from "../support/index.js";
import { recordedExample } from "./copy.js";

test("the Python CLI leaves no cache, notices another Python, and is red on a change", async () => {
  const repo = await recordedExample("python-cli");
  const home = temporaryFolder();
  expectOutcome(await repo.json("gate", { env: { HOME: home.root } }), "green");
  expect(home.list()).toEqual([]);
  expect(repo.list("wordfreq")).toEqual(["__main__.py", "count.py"]);

  home.write({ python3: "#!/bin/sh\necho '(2, 7)'\n" });
  expectOutcome(await repo.json("gate", { env: { PATH: `${home.root}:${repo.env.PATH}` } }), "human", ["fingerprint"]);

  repo.replace("wordfreq/count.py", ".casefold()", "");
  expectOutcome(await repo.json("gate"), "behavior", ["count:samples/cafe.txt", "count:samples/tide.txt"]);
});
