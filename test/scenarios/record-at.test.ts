import { expect, test } from "vitest";
import { expectOutcome, manifest, project, recorded } from "../support/index.js";

const SAY = { say: { each: "cases/*.txt", deps: ["data"], run: 'sh say.sh "$(cat data/* "$VISE_CASE")"' } };
const FILES = {
  "vise.toml": manifest(SAY),
  "say.sh": 'echo old "$1"',
  "cases/a.txt": "a",
  "data/one": "1",
  "data/two": "2",
};
const NEW_CODE = { "say.sh": 'echo new "$1"' };

test("--new --at freezes the working tree's new probes on the old code, under its commit", async () => {
  const repo = await recorded(FILES);
  const old = repo.git("rev-parse", "HEAD").trim();
  const before = repo.lockfile().probes;
  repo.write(NEW_CODE);
  repo.commit();
  repo.write({
    "vise.toml": manifest({ ...SAY, words: { each_line: "words.txt", run: 'sh say.sh "$VISE_LINE"' } }),
    "words.txt": "hello\n",
    "cases/b.txt": "b",
  });
  const { exit, stdout } = await repo.vise("record --new --at HEAD~1");
  expect(stdout).toMatch(/\+ old 12b\n[\s\S]*\+ old hello\n[\s\S]*RECORDED — 2\/2/);
  expect([exit, stdout.includes("note:")]).toEqual([0, false]);
  expect(repo.lockfile().probes).toMatchObject({ ...before, "words:hello": { recorded_commit: old } });
  expect((await repo.json("gate")).exit).toBe(1);
  repo.write({ "say.sh": FILES["say.sh"] });
  expect((await repo.json("gate")).exit).toBe(0);
});

test("--probe --at needs a review, and sees the inputs that were edited or removed", async () => {
  const repo = await recorded(FILES);
  const old = repo.git("rev-parse", "HEAD").trim();
  repo.git("rm", "-q", "data/two");
  repo.write({ ...NEW_CODE, "data/one": "I" });
  repo.commit();
  const refused = await repo.json("record --probe say --at HEAD~1");
  expect(refused).toMatchObject({ exit: 2, next: { detail: expect.stringContaining(`--probe say --at ${old}`) } });
  const preview = await repo.json("record --preview --probe say --at HEAD~1");
  expect(preview.review_diff).toContain("+ old Ia");
  const [, command] = /`vise (.*)`/.exec(preview.next.detail) ?? [];
  expect((await repo.vise(command ?? "")).exit).toBe(0);
  expectOutcome(await repo.json("gate"), "behavior", ["say:cases/a.txt"]);
});

test("a first baseline of calls comes from the old code and the installed packages", async () => {
  const repo = project({
    ".gitignore": "node_modules\n",
    "package.json": '{ "name": "lib", "type": "module", "main": "lib.js" }',
    "node_modules/two/index.js": "module.exports = 2;",
    "lib.js": 'import two from "two";\nexport const big = (n) => n >= two;',
  });
  repo.write({
    "lib.js": "export const big = (n) => n > 2;",
    "vise.toml": manifest({ api: { calls: "api.calls.js" } }),
    "api.calls.js": 'import { big } from "lib";\nbig(2);\nbig(3);\n',
  });
  expect(await repo.json("record --new --at HEAD")).toMatchObject({ exit: 0 });
  expectOutcome(await repo.json("gate"), "behavior", ["api:big(2)"]);
});

test.each([
  ["--at HEAD", {}, "--at needs --new or --probe"],
  ["--new --at nowhere", {}, 'git knows no commit "nowhere"'],
  ["--new --at HEAD", { "package.json": '{ "dependencies": { "a": "1" } }' }, "does not install with `npm install"],
])("record %s writes nothing, and says why", async (flags, files, cause) => {
  const repo = await recorded({ ...FILES, "package.json": "{ broken" });
  const baseline = repo.baseline();
  repo.write({ ...files, "cases/b.txt": "b" });
  expect(await repo.json(`record ${flags}`)).toMatchObject({
    exit: 2,
    next: { detail: expect.stringContaining(cause) },
  });
  expect(repo.baseline()).toEqual(baseline);
});

test("without --at, a new probe on changed code says so and names the flag", async () => {
  const repo = await recorded(FILES);
  const old = repo.git("rev-parse", "HEAD").slice(0, 12);
  repo.write({ "cases/b.txt": "b", "README.md": "words" });
  expect((await repo.json("record --new")).notes).toBeUndefined();
  repo.commit({ ...NEW_CODE, "cases/c.txt": "c" });
  const { notes } = await repo.json("record --new");
  expect(notes).toEqual([expect.stringMatching(new RegExp(`baseline \\(say.sh\\).*cases/c.* --at ${old}`))]);
});

test("where the dependencies have changed, the old code gets its own", async () => {
  const wanting = (folder) => ({ "package.json": `{ "dependencies": { "dep": "file:${folder}" } }` });
  const repo = project({
    ...wanting("v1"),
    ".gitignore": "node_modules\n",
    "v1/package.json": '{ "name": "dep", "version": "1.0.0" }',
    "node_modules/dep/package.json": '{ "name": "dep", "version": "2.0.0" }',
  });
  repo.write({ ...wanting("v2"), "vise.toml": manifest({ dep: "cat node_modules/dep/package.json" }) });
  expect((await repo.json("record --new --at HEAD")).review_diff).toContain("1.0.0");
  expect(repo.read("node_modules/dep/package.json")).toContain("2.0.0");
});
