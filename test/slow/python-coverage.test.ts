import { expect, test } from "vitest";
import { recordedExample } from "../examples/copy.js";
import { expectOutcome } from "../support/index.js";

test("the Python example reports through LCOV, with the real coverage.py", async () => {
  const repo = await recordedExample("python-cli");
  const source = repo.read("wordfreq/count.py").replace("most_common(top)", "most_common(\n        top,\n    )");
  repo.write({ "wordfreq/count.py": `${source}\n\ndef rarest(text):\n    # Not used yet.\n    return text\n` });
  expectOutcome(await repo.json("gate"), "green");
  // The system's Python is the one that has the system's package.
  const { files } = await repo.json("coverage", { env: { PATH: `/usr/bin:${repo.env.PATH}` } });
  expect(files).toEqual({ "wordfreq/count.py": { executed: [14, 15, 19], load_only: [], not_executed: [21] } });
  repo.replace("wordfreq/count.py", "rarest(text):", "rarest(text):  # pragma: no cover");
  const { notes } = await repo.json("coverage", { env: { PATH: `/usr/bin:${repo.env.PATH}` } });
  expect(notes).toEqual(["wordfreq/count.py has changed lines that its LCOV leaves out"]);
});
