import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { expectOutcome, freeze, GREETER, manifest, parseReply, project } from "../support/index.js";

const EMPTY = { "vise.toml": manifest({}) };
const add = async (repo, words) => parseReply(await repo.vise(["add", "--json", ...words]));
const lastProbe = (repo, file = "vise.toml") => parse(repo.read(file)).probe.at(-1);

test("a noisy command becomes a probe that records, and gates green in another clone", async () => {
  const repo = project({
    ...EMPTY,
    "report.js": 'console.log("took", process.pid, "ms in", process.cwd(), process.env.VISE_TMP)',
    "data/my sales.csv": "1\n",
  });
  const reply = await add(repo, ["report", "--", "node", "report.js", "--in=data/my sales.csv"]);
  expect(reply).toMatchObject({ cmd: "add", exit: 0, file: "vise.toml", next: { action: "human" } });
  expect(lastProbe(repo)).toEqual({
    id: "report",
    run: "node report.js '--in=data/my sales.csv'",
    deps: ["data/my sales.csv"],
    scrub: ["root", "tmp", "duration"],
  });
  repo.commit();
  await freeze(repo);
  repo.commit();
  expectOutcome(await repo.clone().json("gate"), "green");
});

test("deps are the data that a command names, never its code or its output", async () => {
  const names = [
    "tool",
    "in.txt",
    "data/a.csv",
    "more/b.csv",
    "app/main.py",
    "fixtures/ugly.js",
    "package.json",
    "log",
  ];
  const repo = project({ ...EMPTY, ...Object.fromEntries(names.map((name) => [name, ""])) });
  repo.commit({ ".gitignore": `${repo.read(".gitignore")}out\n`, out: "" });
  const run =
    "A=1 sh tool ./data app . out package.json <in.txt 2>&1 | cat more/*.csv fixtures/ugly.js; true || ls >log";
  expect((await add(repo, ["all", "--", run])).exit).toBe(0);
  expect(lastProbe(repo)).toEqual({ id: "all", run, deps: ["in.txt", "data", "more/*.csv", "fixtures/ugly.js"] });
});

test("among several words only vise's variables expand", async () => {
  const repo = project({ ...EMPTY, "cases/a b.txt": "" });
  await add(repo, ["say", "--each", "cases/*", "--", "printf", "%s|", "<$VISE_CASE>", "$HOME; it's", ""]);
  expect((await repo.vise(["run", "say:cases/a b.txt"])).stdout).toBe("<cases/a b.txt>|$HOME; it's||");
});

test("a case's name is never spliced into a shell's script", async () => {
  const repo = project({ ...EMPTY, "cases/$(echo ran)": "text" });
  await add(repo, ["say", "--each", "cases/*", "--", "sh", "-c", 'cat "$VISE_CASE"']);
  expect((await repo.vise(["run", "say:cases/$(echo ran)"])).stdout).toBe("text");
});

test("the rest of the file stays byte for byte", async () => {
  const before = "\ufeff# mine\r\n[vise]\r\nversion   = 1 # no final newline";
  const repo = project({ "vise.toml": before });
  expect((await repo.vise(["add", "hi", "--", "echo hi"])).stdout).toContain('run = "echo hi"');
  expect(repo.read("vise.toml")).toBe(`${before}\r\n\r\n[[probe]]\r\nid = "hi"\r\nrun = "echo hi"\r\n`);
  expect(repo.git("status", "--porcelain").trim()).toBe("M vise.toml");
});

test("--propose leaves the manifest alone", async () => {
  const repo = project(GREETER);
  const words = ["count", "--propose", "--", "wc -l greeting.txt"];
  expect(await add(repo, words)).toMatchObject({ exit: 0, next: { action: "proceed" } });
  expect(lastProbe(repo, ".vise/proposals.toml")).toMatchObject({ id: "count", deps: ["greeting.txt"] });
  expect(repo.read("vise.toml")).toBe(GREETER["vise.toml"]);
  expect((await add(repo, words)).next.detail).toContain("already");
});

test("a failure exit is added, and pointed out", async () => {
  expect((await project(EMPTY).vise(["add", "no", "--", "exit 4"])).stdout).toContain("exits 4");
});

test("--each with a command that does not name the case is pointed out", async () => {
  const { stdout } = await project({ ...EMPTY, "a.txt": "" }).vise(["add", "same", "--each", "*.txt", "--", "true"]);
  expect(stdout).toContain("does not name $VISE_CASE");
});

test.each([
  [["greet", "--", "true"], 2, "already"],
  [["bad id", "--", "true"], 2, "letters"],
  [["x", "--", "no-such-program"], 2, "127"],
  [["x", "--", "touch stray"], 2, "stray"],
  [["x", "--", "echo pid $$"], 3, "pattern"],
  [["x", "--each", "none/*", "--", "true"], 2, "matches no file"],
  [["x", "--", "cat", "$VISE_CASE"], 2, "--each"],
  [["x", "--each", "*.txt", "--", "cat", ""], 2, "single quotes"],
  [["x", "--each", "a.txt", "b.txt", "--", 'cat "$VISE_CASE"'], 2, "glob in quotes"],
])("add %j writes nothing and says why", async (words, exit, why) => {
  const repo = project(GREETER);
  expect(await add(repo, [...words])).toMatchObject({ exit, next: { detail: expect.stringContaining(why) } });
  expect(repo.read("vise.toml")).toBe(GREETER["vise.toml"]);
});

test("a manifest that cannot take another table is left as it was", async () => {
  const before = 'probe = [{ id = "a", run = "true" }]\n[vise]\nversion = 1\n';
  const repo = project({ "vise.toml": before });
  expect((await add(repo, ["b", "--", "true"])).next.detail).toContain("[[probe]] tables");
  expect(repo.read("vise.toml")).toBe(before);
});

test("init suggests the build step and the fingerprint that package.json implies", async () => {
  const repo = project({ "package.json": '{"scripts":{"build":"tsc"}}', "yarn.lock": "" });
  const { stdout } = await repo.vise("init");
  expect(stdout).toContain("yarn run build");
  expect(stdout).toContain("node --version");
  expect(repo.read("vise.toml")).toContain('# run = "yarn run build"');
});

test("init suggests nothing for a package.json that it cannot read", async () => {
  const reply = await project({ "package.json": "{" }).json("init");
  expect([reply.exit, reply.suggested]).toEqual([0, undefined]);
});

test("a driver is frozen, so an edit to it cannot hide a change", async () => {
  const repo = project({
    ...EMPTY,
    "probes/drive.mjs": 'import { total } from "../total.mjs";\nconsole.log(total);\n',
    "total.mjs": "export const total = 1;\n",
  });
  await add(repo, ["t", "--", "node", "probes/drive.mjs"]);
  expect(lastProbe(repo).deps).toEqual(["probes/drive.mjs"]);
  repo.commit();
  await freeze(repo);
  repo.write({ "total.mjs": "export const total = 2;\n", "probes/drive.mjs": "console.log(1);\n" });
  expect((await repo.vise("gate")).stdout).toContain("input changed since it was recorded: probes/drive.mjs");
});
