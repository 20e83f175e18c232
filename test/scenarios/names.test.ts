import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Inputs } from "../../src/manifest/inputs.js";
import { OperatorFiles } from "../../src/manifest/operator-files.js";
import { expectOutcome, freeze, manifest, project, temporaryFolder } from "../support/index.js";
import { vitestProject } from "../support/vitest.js";

/** A path in which each character is one byte. */
const raw = (folder, name: string) => Buffer.concat([Buffer.from(`${folder.root}/`), Buffer.from(name, "latin1")]);
const ids = (repo) => Object.keys(repo.lockfile().probes).sort();

/** Makes the baseline one that rules 1 recorded. */
function unmark(repo) {
  repo.replace("vise.lock", /^\s*"rules": 3,\n|,\s*"rules": 3/gm, "");
}

const ODD = ["\nfirst", "a\nb", "a\rb", "a\u2028b", "back\\slash", "e\u0301", "last\n", "plain", "\u00e9"];

test.each(["in/*/*", "in/**", "in", "**/*", "in/*/?*", "in/**/*"])("%s matches every name", (pattern) => {
  const folder = temporaryFolder();
  const paths = ODD.map((name) => `in/${name}/${name}`);
  folder.write(Object.fromEntries(paths.map((path) => [path, ""])));
  for (const name of ["\xfe", "\xff"]) {
    mkdirSync(raw(folder, `in/${name}`));
    writeFileSync(raw(folder, `in/${name}/${name}`), name);
  }
  const inputs = new Inputs(folder.root, new Set());
  const found = inputs.matching(pattern);
  expect(found).toEqual([...paths, "in/\udcfe/\udcfe", "in/\udcff/\udcff"]);
  expect(inputs.hashOf(found.at(-1))).not.toBe(inputs.hashOf(found.at(-2)));
});

test("a pattern may name an odd folder, and a link may lead to one", () => {
  const folder = temporaryFolder();
  folder.write({ "a\nb/x": "", "c\\d/x": "" });
  mkdirSync(raw(folder, "\xff"));
  writeFileSync(raw(folder, "\xff/x"), "");
  symlinkSync(raw(folder, "\xff"), folder.path("link"));
  const inputs = new Inputs(folder.root, new Set());
  expect(["a\nb/*", "c\\d", "c\\\\d/*", "l*/x"].map((pattern) => inputs.matching(pattern))).toEqual([
    ["a\nb/x"],
    ["c\\d/x"],
    ["c\\d/x"],
    ["link/x"],
  ]);
});

test("a file that protect would match is the operator's, whatever its name", () => {
  const files = new OperatorFiles(
    { probe: [], calls: [], values: {}, vise: { protect: ["specs/**/*.md"] } },
    undefined,
  );
  expect(["specs/a\nb/\nc.md", "specs/a\nb/c.txt"].map((path) => files.includes(path))).toEqual([true, false]);
});

const GLOBS = {
  "vise.toml": manifest(
    { show: { each: "cases/**", run: 'cat "$VISE_CASE"', deps: ["data"] } },
    { vise: { protect: ["specs"] } },
  ),
  "cases/plain": "1",
  "data/plain": "1",
  "specs/plain": "1",
};
const BROKEN_LINES = { "cases/a\nb": "2", "cases/c\nd/e": "3", "data/a\nb": "4", "specs/a\nb": "5" };

test("each, deps and protect see paths with a newline", async () => {
  const repo = await freeze(project({ ...GLOBS, ...BROKEN_LINES }));
  expect(ids(repo)).toEqual(["show:cases/a\nb", "show:cases/c\nd/e", "show:cases/plain"]);
  expectOutcome(await repo.json("gate"), "green");
  for (const path of ["data/a\nb", "specs/a\nb"]) {
    repo.write({ [path]: "edited" });
    const { exit, stdout } = await repo.vise("gate");
    expect([exit, stdout]).toEqual([2, expect.stringContaining(path.replace("\n", "\\n"))]);
    repo.git("checkout", ".");
  }
});

test("a baseline of rules 1 fails beside the files that it missed, until it is recorded again", async () => {
  const repo = await freeze(project(GLOBS));
  unmark(repo);
  const { "specs/a\nb": spec, ...inputs } = BROKEN_LINES;
  repo.commit(inputs);
  const reply = await repo.json("gate");
  expectOutcome(reply, "human", ["show:cases/plain", "show:cases/a\nb", "show:cases/c\nd/e"]);
  expect(reply.failures["show:cases/plain"].detail).toMatch(/an older vise did not freeze.*record --preview/s);
  repo.commit({ "specs/a\nb": spec });
  expect((await repo.json("gate")).failures["@protect"].detail).toContain("was added");
  expectOutcome(await repo.json("record --i-reviewed-the-diff"), "green");
  expect(ids(repo)).toHaveLength(3);
});

test("inputs that decode alike are two, and such a case is refused", async () => {
  const repo = project(GLOBS);
  for (const name of ["data/\xfe", "data/\xff", "cases/\xff"]) writeFileSync(raw(repo, name), name);
  repo.commit();
  expect((await repo.vise("record")).output).toContain("name is not UTF-8");
  rmSync(raw(repo, "cases/\xff"));
  repo.commit();
  await freeze(repo);
  expectOutcome(await repo.json("gate"), "green");
  writeFileSync(raw(repo, "data/\xfe"), "edited");
  expect((await repo.vise("gate")).output).toContain("input changed");
});

const TREE = manifest({
  tree: 'ln -s "$(cat target)" "$VISE_OUT/link"; for name in $(cat names); do cp content "$VISE_OUT/$name"; done',
});

test("a tree's names and link targets are bytes", async () => {
  const names = (last: number) => Buffer.concat([Buffer.from("\u00e9 e\u0301 \ufffd "), Buffer.of(last)]);
  const repo = await freeze(project({ "vise.toml": TREE, target: Buffer.of(0xfe), names: names(0xfe), content: "" }));
  expect(Object.keys(repo.lockfile().probes.tree.tree)).toHaveLength(5);
  expectOutcome(await repo.json("gate"), "green");
  for (const change of [{ target: Buffer.of(0xff) }, { names: names(0xff) }]) {
    repo.write(change);
    expectOutcome(await repo.json("gate"), "behavior", ["tree"]);
    repo.git("checkout", ".");
  }
});

test("a link's target is replayed as rules 1 read it", async () => {
  const repo = await freeze(project({ "vise.toml": TREE, target: "\ufffd", names: "a", content: "" }));
  unmark(repo);
  repo.commit({ target: Buffer.of(0xff) });
  expectOutcome(await repo.json("gate"), "green");
});

test("the guard sees a write to an uncommitted file whose name is not UTF-8", async () => {
  const repo = await freeze(
    project({ "vise.toml": manifest({ write: "for f in notes/*; do test ! -f $f || echo >> $f; done" }) }),
  );
  mkdirSync(repo.path("notes"));
  writeFileSync(raw(repo, "notes/\xff"), "");
  expect((await repo.vise("gate")).output).toContain("changed the working tree: notes/\\u{dcff}");
});

test("probe.files takes every name, also beside entries of rules 1", async () => {
  const repo = vitestProject({
    "vise.toml": manifest({}, { vitest: {} }),
    "a.test.js": 'import { probe } from "vise";\nprobe.files("read", "cases/**", ({ text }) => text);\n',
    "cases/plain": "1",
  });
  await freeze(repo);
  unmark(repo);
  repo.write({ "cases/a\nb": "2" });
  mkdirSync(raw(repo, "cases/\xff"));
  writeFileSync(raw(repo, "cases/\xff/c"), "3");
  repo.commit();
  expectOutcome(await repo.json("gate"), "human");
  expectOutcome(await repo.json("record --i-reviewed-the-diff"), "green");
  expect(ids(repo)).toHaveLength(3);
  expectOutcome(await repo.json("gate"), "green");
});
