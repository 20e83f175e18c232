import { expect, test } from "vitest";
import { counts, expectOutcome, explanation, manifest, project, recorded, sha256 } from "../support/index.js";

const RENDER = manifest({ render: { each: "cases/**/*.md", run: 'sh render.sh < "$VISE_CASE"' }, other: "true" });
const CASES = {
  "vise.toml": RENDER,
  "render.sh": "cat",
  "cases/intro.md": "intro\n",
  "cases/deep/end.md": "end\n",
  "cases/.draft.md": "",
  "cases/notes.txt": "",
};

test("each makes one probe per file, which --probe selects together or alone", async () => {
  const repo = await recorded(CASES);
  const { probes } = repo.lockfile();
  expect(Object.keys(probes)).toEqual(["other", "render:cases/deep/end.md", "render:cases/intro.md"]);
  expect(probes["render:cases/intro.md"]).toMatchObject({
    stdout: sha256("intro\n"),
    deps: { "cases/intro.md": sha256("intro\n") },
  });

  repo.write({ "render.sh": "sed s/end/END/" });
  const all = await repo.json("gate --probe render");
  expectOutcome(all, "behavior", ["render:cases/deep/end.md"]);
  expect(all.counts).toEqual(counts({ declared: 2, pass: 1, behavior: 1 }));
  expect(await repo.json("gate --probe render:cases/intro.md")).toMatchObject({ exit: 0, counts: { declared: 1 } });
  expect((await repo.vise("run render:cases/deep/end.md")).stdout).toBe("END\n");
});

test("an edited case is a changed dependency, and an added one is drift", async () => {
  const repo = await recorded(CASES);
  repo.write({ "cases/intro.md": "edited\n" });
  expectOutcome(await repo.json("gate"), "fix_probe", ["render:cases/intro.md"]);
  repo.write({ "cases/intro.md": "intro\n", "cases/new.md": "new\n" });
  expectOutcome(await repo.json("gate"), "human", ["render:cases/new.md"]);
});

test("one of 50 cases deleted: not green, named, and 50 stays the denominator", async () => {
  const cases = Array.from({ length: 50 }, (_, index) => [`cases/${index}.md`, `${index}\n`]);
  const repo = await recorded({
    "vise.toml": manifest({ render: { each: "cases/*.md", run: 'echo "$VISE_CASE"' } }),
    ...Object.fromEntries(cases),
  });
  repo.remove("cases/17.md");
  for (const command of ["gate --quiet", "gate --quiet --probe render"]) {
    expect(await repo.vise(command)).toMatchObject({
      exit: 2,
      stdout: "GATE INDETERMINATE [harness] — 49/50: render:cases/17.md\n",
    });
  }
});

test("a case's name is data, never part of the command", async () => {
  const names = ["two words", 'it\'s "quoted"', "café", "$(echo expanded); echo", "[a]*", "line\nbreak"];
  const repo = await recorded({
    "vise.toml": manifest({ render: { each: "cases/*.md", run: 'cat "$VISE_CASE" suffix' } }),
    suffix: "",
    ...Object.fromEntries(names.map((name) => [`cases/${name}.md`, name])),
  });
  for (const name of names) expect(repo.lockfile().probes[`render:cases/${name}.md`]?.stdout, name).toBe(sha256(name));
  repo.write({ suffix: "changed" });
  expect((await repo.vise("gate --quiet")).stdout).toMatch(/^GATE RED \[behavior\] — 0\/6: .*\n$/);
});

test.each([{ each: "absent/*.md" }, { deps: ["absent/*.md"] }])(
  "a pattern that matches nothing is an error: %j",
  async (keys) => {
    const repo = project({ "vise.toml": manifest({ render: { run: "true", ...keys }, other: "true" }) });
    const reply = await repo.json("record");
    expect(reply.exit).toBe(2);
    expect(explanation(reply)).toContain("absent/*.md");
    expect(repo.baseline()).toEqual({});
  },
);
