import { expect, test } from "vitest";
import { expectOutcome, explanation, freeze, manifest, project, recorded } from "../support/index.js";
import { lines } from "./support.js";

const LIB = "const N = 1;\nexports.used = () => {\n  return N;\n};\nexports.unused = () => {\n  return 2;\n};\n";
const APP = {
  "vise.toml": manifest({ used: "node -p 'require(\"./lib.js\").used()'", idle: "true" }),
  "lib.js": LIB,
  "other.js": "exports.a = 1;\nexports.b = 2;\nexports.c = 3;\nexports.d = 4;\n",
};

async function edited() {
  const repo = await recorded(APP);
  repo.write({ "lib.js": LIB.replace("= 1", "= 0 + 1").replace("return N", "return +N").replace("2", "1 + 1") });
  return repo;
}

test("committed, staged, unstaged and untracked lines all count, and nothing is written", async () => {
  const repo = await recorded(APP);
  repo.commit({ "lib.js": LIB.replace("= 1", "= 0 + 1") });
  repo.replace("lib.js", "return N", "// A comment.\n\n  return +N");
  repo.git("add", "lib.js");
  repo.replace("lib.js", "return 2", "return 3");
  repo.write({ 'new "é\t.js': "f();\n", "notes.md": "Words\n", "lib.test.js": "test();\n" });
  const before = repo.snapshot(".git/index", "vise.lock", ".vise/blobs", ".vise/journal.jsonl");

  expect(await repo.json("coverage")).toMatchObject({
    exit: 0,
    next: { action: "fix_probe", detail: expect.stringContaining("add a probe") },
    since: repo.git("rev-parse", "HEAD~"),
    percent: 25,
    files: { "lib.js": { load_only: [1], executed: [5], not_executed: [8] }, 'new "é\t.js': { not_executed: [1] } },
    unmeasured: ["notes.md"],
  });
  expect(repo.snapshot(".git/index", "vise.lock", ".vise/blobs", ".vise/journal.jsonl")).toEqual(before);
  expect((await repo.json("coverage --since HEAD")).counts.load_only).toBe(0);
  repo.commit();
  repo.write({ 'new "é\t.js': "f();\ng();\n" });
  expect((await repo.json("coverage --since HEAD")).files).toEqual({ 'new "é\t.js': lines({ not_executed: [2] }) });
});

test("git's settings change nothing", async () => {
  const repo = await edited();
  const { files } = await repo.json("coverage");
  for (const setting of ["noprefix true", "interHunkContext 9", "external false", "mnemonicPrefix true"]) {
    repo.git("config", ...`diff.${setting}`.split(" "));
  }
  repo.git("config", "color.ui", "always");
  repo.write({ "other.js": APP["other.js"].replaceAll("\n", "\r\n") });
  expect((await repo.json("coverage")).files).toEqual(files);
});

test("--fail-under exits 1, and counts a load-only line as not executed", async () => {
  const repo = await edited();
  expect(await repo.json("coverage --fail-under 33.3")).toMatchObject({ exit: 0, percent: 33.3 });
  expect(await repo.json("coverage --fail-under 34%")).toMatchObject({ exit: 1, next: { action: "human" } });
  repo.write({ "deploy.sh": "echo\n" });
  expect((await repo.json("coverage --fail-under 10")).next.detail).toContain("unmeasured (deploy.sh)");
});

test("a probe that now crashes is named, and meets no --fail-under", async () => {
  const repo = await recorded(APP);
  repo.replace("lib.js", "return N;", "nope();\n  return +N;");
  expect((await repo.json("coverage")).notes).toEqual([expect.stringContaining("used ended otherwise than recorded")]);
  expect((await repo.json("coverage --fail-under 1")).exit).toBe(1);
});

test("the list of ranges is bounded, and --line names the probes", async () => {
  const repo = await edited();
  expect((await repo.vise("coverage")).stdout).toMatch(
    /^not executed: lib.js:6\nload-only: lib.js:1\nCOVERAGE — 1\/3 changed/,
  );
  expect((await repo.vise("coverage --line lib.js:3")).stdout).toMatch(
    /^reached by: used\nCOVERAGE — lib.js:3 is executed\n/,
  );
  expect((await repo.json("coverage --line ./lib.js:4")).line).toMatchObject({ state: "not_counted", probes: [] });
  repo.write(Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`\u001b[2J${n}.js`, "f();\n\ng();\n"])));
  const { stdout } = await repo.vise("coverage");
  expect(stdout.split("\n").length).toBeLessThan(30);
  expect(stdout).toContain("\\x1b[2J0.js:1-3\n");
});

test("reports mark the lines, and a run that fails leaves no older one standing", async () => {
  const repo = await edited();
  await repo.json("coverage --report report.md --lcov lcov.info");
  expect(repo.read("report.md")).toMatch(/^! {4}1 {2}const N.*^\+ {4}3 .*^- {4}6 /ms);
  expect(repo.read("lcov.info")).toBe("SF:lib.js\nDA:1,1\nDA:3,1\nDA:6,0\nLF:3\nLH:2\nend_of_record\n");
  expect((await repo.json("coverage --report report.md --lcov lcov.info")).unmeasured).toEqual([]);
  repo.write({ "vise.toml": manifest({ broken: "no-such-program" }) });
  await repo.json("coverage --report report.md --lcov lcov.info");
  expect([repo.read("report.md").includes("INDETERMINATE"), repo.exists("lcov.info")]).toEqual([true, false]);
});

test.each([
  ["no change", "true", undefined],
  ["a comment", "echo '// Why.' >> lib.js", "lib.js changed only in what is not counted"],
  ["a deleted file", "rm other.js", "1 file deleted"],
  ["a renamed file", "mv other.js moved.js", "1 file renamed"],
  ["a deleted line", "sed 1d other.js > ~/rest; cat ~/rest > other.js", "only lost lines"],
  ["a file that does not parse", "echo '}' >> other.js", "other.js does not parse: Unexpected token (5:0)"],
  ["a file past the limit", "yes 'f();' | head -c 5000000 > big.js", "over the limit of 4 MiB"],
])("%s gives a statement, and no percentage", async (_what, script, note) => {
  const repo = await recorded(APP);
  await repo.shell(script);
  const reply = await repo.json("coverage");
  expect([reply.exit, reply.percent, reply.files]).toEqual([0, undefined, {}]);
  expect(reply.notes).toEqual(note ? [expect.stringContaining(note)] : []);
});

test("with no line to count, the text says so", async () => {
  const repo = await recorded(APP);
  await repo.shell("echo '// Why.' >> lib.js; rm other.js");
  expect((await repo.vise("coverage")).stdout).toMatch(/^COVERAGE — no changed lines/m);
});

test.each([
  [
    "is not found, times out or is killed",
    { absent: "no-such-program", slow: { run: "sleep 9", timeout: 1 }, killed: "kill -9 $$" },
    {},
    ["absent", "slow", "killed"],
  ],
  ["writes to the tree", { broken: "touch stray" }, {}, ["broken"]],
  ["has a failing setup", { fine: "true" }, { setup: { run: "false" } }, ["@setup"]],
])("a probe that %s is exit 2, with no figure", async (_what, probes, tables, failing) => {
  const repo = await edited();
  repo.write({ "vise.toml": manifest(probes, tables) });
  const reply = await repo.json("coverage");
  expectOutcome(reply, "fix_probe", failing);
  expect(reply).not.toHaveProperty("percent");
});

test("a shallow clone that hides the baseline's commit asks for a REF", async () => {
  const repo = await edited();
  repo.commit();
  const clone = repo.clone("--depth", "1");
  const reply = await clone.json("coverage");
  expect([reply.exit, explanation(reply)]).toEqual([2, expect.stringContaining("--since REF")]);
  expect((await clone.json("coverage --since HEAD")).exit).toBe(0);
  expectOutcome(await project(APP).json("coverage"), "record_first");
});

test("in a subfolder, paths are from the project's root, and changes outside it are named", async () => {
  const repo = project(Object.fromEntries(Object.entries(APP).map(([path, text]) => [`app/${path}`, text])));
  await freeze(repo, { cwd: "app" });
  repo.replace("app/lib.js", "return N", "return +N");
  repo.write({ "top.js": "f();\n" });
  const reply = await repo.json("coverage", { cwd: "app" });
  expect(reply.files).toEqual({ "lib.js": lines({ executed: [3] }) });
  expect(reply.notes).toEqual([expect.stringMatching(/outside the project.*top\.js/)]);
});

test.each([
  "--since nowhere",
  "--all --since HEAD",
  "--fail-under 101",
  "--fail-under most",
  "--line lib.js",
  "--line lib.js:99",
  "--line absent.js:1",
  "--report x.txt",
  "--lcov vise.lock",
])("%s is a wrong command line", async (flags) => {
  expectOutcome(await project(APP).json(`coverage ${flags}`), "fix_invocation");
});

test("a gap is still reported after a probe for another one is recorded and committed", async () => {
  const repo = await recorded(APP);
  repo.commit({ "lib.js": LIB.replace("return 2", "return 1 + 1"), "new.js": "never();\n" });
  await repo.vise(["add", "unused", "--", "node", "-p", 'require("./lib.js").unused()']);
  repo.commit();
  expectOutcome(await repo.json("record --i-reviewed-the-diff"), "green");
  repo.commit();
  expect((await repo.json("coverage")).files).toEqual({
    "lib.js": lines({ executed: [6] }),
    "new.js": lines({ not_executed: [1] }),
  });
});

test("edits that the index hides count, and so does a new file that git will not add", async () => {
  const repo = await edited();
  repo.git("update-index", "--assume-unchanged", "lib.js");
  repo.git("update-index", "--skip-worktree", "other.js");
  repo.replace("other.js", "= 4", "= 5");
  repo.write({ "git~1/new.js": "never();\n" });
  expect(Object.keys((await repo.json("coverage")).files)).toEqual(["lib.js", "other.js", "git~1/new.js"]);
});
