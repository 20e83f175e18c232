import { expect, test } from "vitest";
import {
  blobPath,
  expectOutcome,
  explanation,
  manifest,
  parseReply,
  project,
  recorded,
  until,
} from "../support/index.js";

const SUSPECT = {
  "vise.toml": manifest({ before: "true", suspect: 'touch "$HOME/deed"; . "$HOME/deed"', after: "true" }),
  "source.txt": "code\n",
};

test.each([
  { deed: "echo more >> source.txt", names: "source.txt" },
  { deed: "rm -f source.txt", names: "source.txt" },
  { deed: "chmod +x source.txt", names: "source.txt" },
  { deed: "mkdir -p new; echo stray > new/stray.txt", names: "new/stray.txt" },
  { deed: "echo draft > draft.txt", names: "draft.txt" },
  { deed: "git commit --quiet --allow-empty --message sneaky", names: "HEAD" },
  { deed: "mkdir -p .git/info; echo hidden >> .git/info/exclude; touch hidden", names: "exclude" },
  { deed: "echo >> vise.lock", names: "vise.lock" },
  { deed: "echo >> .vise/journal.jsonl", names: "journal.jsonl" },
  { deed: `echo >> ${blobPath("")}`, names: ".vise/blobs" },
])("a probe may not `$deed`", async ({ deed, names }) => {
  const repo = await recorded(SUSPECT);
  repo.write({ "draft.txt": "draft\n" });
  repo.home.write({ deed });
  const reply = await repo.json("gate");
  expect(reply).toMatchObject({ exit: 2, classes: ["harness"] });
  expect(explanation(reply)).toContain(names);
});

test("the culprit is named with up to three paths, and nothing is recorded", async () => {
  const repo = project(SUSPECT);
  repo.home.write({ deed: "for n in 1 2 3 4 5; do echo stray > stray-$n; done" });
  const reply = await repo.json("record");
  expectOutcome(reply, "fix_probe", ["suspect"]);
  expect(reply.failures.suspect.detail.match(/stray-\d/g)).toHaveLength(3);
  expect(repo.baseline()).toEqual({});
});

test("a second edit to a file that was already modified is seen", async () => {
  const repo = await recorded(SUSPECT);
  repo.write({ "source.txt": "edit\n" });
  repo.home.write({ deed: "echo EDIT > source.txt" });
  expectOutcome(await repo.json("gate"), "fix_probe", ["suspect"]);
});

test("a change that no probe repeats is put down to the working tree", async () => {
  const repo = await recorded(SUSPECT);
  repo.home.write({ deed: 'touch "$HOME/started"; until [ -e "$HOME/edited" ]; do sleep 0.02; done' });
  const gate = repo.start("gate --json");
  await until(() => repo.home.exists("started"));
  repo.write({ "source.txt": "saved from an editor\n" });
  repo.home.write({ edited: "" });

  const reply = parseReply(await gate.finished);
  expectOutcome(reply, "fix_probe", ["working-tree"]);
  expect(explanation(reply)).toContain("source.txt");
});

test("ignored paths are free, and so is asking git for its status", async () => {
  const repo = await recorded(SUSPECT);
  repo.home.write({ deed: "mkdir -p out; echo $$ > out/cache; git status > /dev/null" });
  expectOutcome(await repo.json("gate"), "green");
});

test("files that vise's own output is redirected to are exempt", async () => {
  const repo = await recorded(SUSPECT);
  repo.home.write({ deed: "echo out; echo err >&2" });
  expect((await repo.shell("vise run suspect > stdout.log 2> stderr.log")).exit).toBe(0);
  expect(repo.snapshot("stdout.log", "stderr.log")).toEqual({ "stdout.log": "out\n", "stderr.log": "err\n" });
});

test("a metric is guarded like a probe", async () => {
  const repo = project({
    "vise.toml": manifest({ a: "true" }, { metric: [{ id: "size", run: "echo 1 | tee size.txt" }] }),
  });
  const reply = await repo.json("record");
  expectOutcome(reply, "fix_probe", ["size"]);
  expect(explanation(reply)).toContain("size.txt");
});
