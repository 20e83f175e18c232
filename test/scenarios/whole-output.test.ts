import { expect, test } from "vitest";
import { failureDigest } from "../../src/reply/digest.js";
import { explanation, manifest, recorded } from "../support/index.js";

const rows = (word) => Array.from({ length: 40 }, (_, n) => `${word} ${n} ${"x".repeat(200)}\n`).join("");
const diffsIn = (text) => text.match(/^@@ stdout/gm)?.length;

test("a cut diff names --full, which prints every row of every probe; an agent gets each edit once", async () => {
  const probes = Object.fromEntries(Array.from({ length: 22 }, (_, n) => [`p${n}`, "cat rows"]));
  const repo = await recorded({ "vise.toml": manifest({ ...probes, rare: "cat word" }), rows: rows("old"), word: "a" });
  repo.commit({ rows: rows("new"), word: "b" });
  const added = rows("new").replace(/^new/gm, "+ new");
  const expectWhole = async (command, advice) => {
    const [cut, whole] = [(await repo.vise(command)).stdout, (await repo.vise(`${command} --full`)).stdout];
    expect(cut).toMatch(advice);
    expect(whole.split(added).length - 1).toBe(22);
    expect(whole).not.toContain("…");
  };
  await expectWhole("verify", /`vise verify --full`.*`vise show ID`/);
  const digest = failureDigest(await repo.json("verify"));
  expect(digest).toMatch(/^rare: .*22 probes with the same edit.*vise verify --full/s);
  expect(diffsIn(digest)).toBe(2);
  expect((await repo.vise("verify --probe rare")).stdout).not.toContain("--full");

  await expectWhole("record --preview", "`vise record --preview --full`");
  await repo.vise("record --i-reviewed-the-diff");
  await expectWhole("diff", "`vise diff HEAD --full`");
});

const OUTPUTS = {
  "vise.toml": String.raw`[vise]
version = 1
keep = 1024
[[probe]]
id = "color"
run = '''echo ran >> "$HOME/runs"; printf '\033[31mred\r\nend' '''
[[probe]]
id = "noisy"
run = '''echo out; echo err >&2; mkdir -p out; printf '\000\377' > out/data; exit 3'''
files = ["out/data"]
[[probe]]
id = "large"
run = "cat seed; head -c 5000 /dev/zero"
[[probe]]
id = "names"
each = "names/*"
run = 'cat "$VISE_CASE"'
`,
  seed: "a",
  "names/ada": "ada",
  "names/bob": "bob",
};

test("show gives a single stream exactly, labels anything more, and runs nothing", async () => {
  const repo = await recorded(OUTPUTS);
  const runs = repo.home.read("runs");
  expect((await repo.vise("show color")).stdout).toBe("\x1b[31mred\r\nend");
  expect((await repo.vise("show noisy")).stdout).toMatch(
    /^@@ exit code 3 @@\n@@ stdout @@\n\| out\n@@ file out\/data @@\n2 bytes.*\n@@ stderr @@\n\| err\n$/,
  );
  expect((await repo.shell("vise show noisy --only out/data | od -An -tx1")).stdout).toMatch(/^ +00 +ff\s*$/);
  expect(await repo.json("show noisy")).toMatchObject({
    probe_exit: 3,
    outputs: [{ name: "stdout", text: "out\n" }, { name: "out/data", base64: "AP8=" }, { text: "err\n" }],
  });
  expect(repo.home.read("runs")).toBe(runs);
});

test("show and --full say what they cannot print", async () => {
  const repo = await recorded(OUTPUTS);
  for (const [args, message] of [
    ["names", 'one of "names:names/ada", "names:names/bob"'],
    ["ada", 'try "names:names/ada"'],
    ["colour", 'try "color"'],
    ["noisy --only data", "stdout, out/data, stderr"],
    ["large --only stdout", "larger than [vise] keep"],
  ]) {
    const reply = await repo.json(`show ${args}`);
    expect([reply.exit, explanation(reply)]).toEqual([2, expect.stringContaining(message)]);
  }
  expect((await repo.vise("show large")).stdout).toContain("larger than [vise] keep");
  repo.write({ seed: "b" });
  expect((await repo.vise("verify --full")).stdout).toContain("raise [vise] keep");
});
