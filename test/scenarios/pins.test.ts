import { expect, test } from "vitest";
import { expectOutcome, explanation, manifest, project, recorded } from "../support/index.js";

const PINNED = {
  "vise.toml": manifest({ greet: { run: "./greet", expect: { stdout: "spec/greet.txt" } } }),
  "spec/greet.txt": "hello\n",
};
const saying = (word: string) => ({ greet: `#!/bin/sh\necho ${word}\n` });

async function pinned(files = {}) {
  const repo = project({ ...PINNED, ...files });
  const reply = await repo.json("record");
  expect(reply.exit, JSON.stringify(reply)).toBe(0);
  repo.commit();
  return repo;
}

test("a pin goes from unmet to met, accepted and broken", async () => {
  const repo = await pinned();
  const unmet = await repo.json("gate");
  expectOutcome(unmet, "unmet", ["greet"]);
  expect(unmet.pins).toMatchObject({ evaluated: 1, unmet: ["greet"], unmet_count: 1 });

  repo.write(saying("hello"));
  const met = await repo.json("gate");
  expectOutcome(met, "green");
  expect(met.pins).toMatchObject({ passing_unaccepted: ["greet"], passing_unaccepted_count: 1 });

  const dirty = await repo.json("record --allow-dirty --i-reviewed-the-diff");
  expect(dirty.pins).toEqual({ accepted: [], unmet: [], passing_unaccepted: ["greet"] });
  repo.commit(saying("hullo"));
  expectOutcome(await repo.json("gate"), "unmet", ["greet"]);

  repo.commit(saying("hello"));
  expect((await repo.json("record --i-reviewed-the-diff")).pins).toEqual({ accepted: ["greet"], unmet: [] });
  repo.commit(saying("hullo"));
  expectOutcome(await repo.json("gate"), "behavior", ["greet"]);
});

test("editing the spec to fit the program needs the operator", async () => {
  const repo = await pinned(saying("hullo"));
  repo.write({ "spec/greet.txt": "hullo\n" });
  const reply = await repo.json("gate");
  expectOutcome(reply, "human", ["greet"]);
  expect(reply.failures.greet.operator).toBe(true);
});

test("an omitted stream must be empty, an omitted exit 0, and a stray write is still harness", async () => {
  const repo = await pinned();
  for (const [extra, outcome] of [
    ["echo oops >&2", "unmet"],
    ["exit 1", "unmet"],
    ["touch stray", "fix_probe"],
  ] as const) {
    repo.write(saying(`hello; ${extra}`));
    expectOutcome(await repo.json("gate"), outcome, ["greet"]);
  }
});

test("a spec past the limit is refused by name", async () => {
  const reply = await project({ ...PINNED, "spec/greet.txt": "x".repeat(262_145) }).json("record");
  expectOutcome(reply, "human");
  expect(explanation(reply)).toContain("spec/greet.txt");
});

test("a met pin is recorded although its spec is longer than keep", async () => {
  const probes = { long: { run: "cat spec", expect: { stdout: "spec" } } };
  const repo = await recorded({ "vise.toml": manifest(probes, { vise: { keep: 4 } }), spec: "longer than four\n" });
  expectOutcome(await repo.json("gate"), "green");
});

test("an open pin's failure has its exit code, even one that could not be frozen", async () => {
  const SPEC = "spec/greet.txt";
  const pin = (id, files = {}) => ({ run: `. ./${id}`, files: Object.keys(files), expect: { stdout: SPEC, files } });
  const repo = await pinned({
    "vise.toml": manifest({ absent: pin("absent"), half: pin("half", { a: SPEC, b: SPEC }), crash: pin("crash") }),
    ".gitignore": "/a\n/b\n",
    absent: "./no-such-program",
    half: "echo hello > b; exit 3",
    crash: "true",
  });
  repo.write({ crash: "kill -KILL $$" });
  const { absent, half, crash } = (await repo.json("gate")).failures;
  expect(absent).toMatchObject({ class: "unmet", got: { exit: 127 } });
  expect(half).toMatchObject({ class: "unmet", got: { exit: 3, files: { b: half.expect.files.b } } });
  expect(crash).toMatchObject({ class: "harness", got: { exit: 137 } });
});
