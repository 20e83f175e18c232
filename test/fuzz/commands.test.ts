import { expect, test } from "vitest";
import { recordedExample } from "../examples/copy.js";
import { expectOutcome, project, temporaryFolder } from "../support/index.js";

const LINES = 'each_line = "cases.txt"\nrun = "sh tool.sh"';

/** A committed tool, and its edit in the working tree. */
function edited(old: string, now: string, probe = LINES) {
  const repo = project({
    "vise.toml": `[vise]\nversion = 1\n\n[[probe]]\nid = "tool"\n${probe}\n`,
    "cases.txt": "pay 5",
    "tool.sh": old,
  });
  repo.commit();
  repo.write({ "tool.sh": now });
  return repo;
}

test("fuzz finds a length threshold that the gate misses, and saves it as a case", async () => {
  const repo = await recordedExample("python-cli");
  repo.replace("wordfreq/count.py", ">=", ">");
  expectOutcome(await repo.json("gate"), "green");
  const { verdict, differences } = await repo.json("fuzz --runs 8 --seed 1 --save");
  expect(verdict).toBe("red");
  const word = "a".repeat(32);
  expect(differences).toMatchObject([{ probe: "count", old: "exit 0\n", new: `exit 0\nstdout:\n   1 ${word}\n` }]);
  const saved = repo.list("samples").filter((name) => /-fuzz-\w+\.txt$/.test(name));
  expect(saved.map((name) => repo.read(`samples/${name}`))).toEqual([word]);
});

test("two faults make two findings, the same for the same seed, and join the lines", async () => {
  const old = 'echo "$VISE_LINE" > "$VISE_OUT/line"\n';
  const now = `${old}case "$VISE_LINE" in *"%"*) kill -s SEGV $$;; esac\n[ \${#VISE_LINE} != 17 ] || : > "$VISE_OUT/more"\n`;
  const [repo, twin] = [edited(old, now), edited(old, now)];
  const { differences, inputs } = await repo.json("fuzz --runs 48 --seed 1");
  expect(differences).toMatchObject([
    { input: '"%"', new: "crashes with SIGSEGV\n" },
    { input: expect.stringMatching(/^".{17}"$/), new: expect.stringContaining("VISE_OUT/more") },
  ]);
  expect(await twin.json("fuzz --runs 48 --seed 1 --save")).toMatchObject({ differences, inputs });
  expect(twin.read("cases.txt")).toMatch(/^pay 5\n%\n.{17}\n$/);
  expect((await repo.json("fuzz --runs 0")).differences).toHaveLength(2);
});

test("the findings of a stdin probe get a probe of their own, which turns the gate red", async () => {
  const settings = `env = { WORD = "a" }\nmatrix = { N = ["1"] }\nscrub = [{ pattern = 'at \\d+', with = "at" }]`;
  const old = 'echo "$WORD $N at $$"; cat\n';
  const repo = edited(old, old, `stdin = "in (1).txt"\nrun = "sh tool.sh"\n${settings}`);
  repo.write({ "in (1).txt": "pay 5" });
  await repo.json("init");
  repo.commit();
  await repo.json("record");
  repo.commit();
  repo.write({ "tool.sh": old.replace("cat", "head -c 17") });
  expectOutcome(await repo.json("gate"), "green");

  await repo.json("fuzz --runs 16 --seed 1 --save");
  const declared = repo.read("vise.toml");
  const { next } = await repo.json("fuzz --runs 0 --probe tool --save");
  expect(repo.read("vise.toml")).toBe(declared);
  repo.commit();
  expect(await repo.json(/`vise (.*)`/.exec(next.detail)[1])).toMatchObject({ exit: 0 });
  const gate = await repo.json("gate");
  const saved = repo.list().filter((name) => name.includes("-fuzz-"));
  expect(Object.keys(gate.failures).sort()).toEqual(saved.map((name) => `tool-fuzz:${name} N=1`).sort());
  expect(JSON.stringify(gate.failures)).toContain("a 1 at");
  expect(gate.verdict).toBe("red");
});

test("paths, stack traces and scrubbed noise are no difference, and only scratch can be written", async () => {
  const common = 'pwd; echo "$VISE_TMP $VISE_CASE"; echo "took $(date +%N)"; touch stray 2>/dev/null\n';
  const repo = edited(
    `${common}python3 -B -c 'int("x")'`,
    `${common}python3 -B -c '(lambda: int("x"))()'`,
    `each = "*.txt"\nrun = "sh tool.sh"\nscrub = [{ pattern = 'took \\d+', with = "took" }]`,
  );
  expect(await repo.json("fuzz --runs 8")).toMatchObject({ differences: [], inputs: 9 });
  expect(repo.list()).not.toContain("stray");
});

test("a hang is a difference on the new side, and a note on the old", async () => {
  const [quick, stuck] = ["cat", 'text=$(cat); [ "$text" != "pay 5" ] || sleep 60; printf %s "$text"'];
  const probe = 'stdin = "cases.txt"\nrun = "sh tool.sh"\ntimeout = 1';
  const { differences } = await edited(quick, stuck, probe).json("fuzz --runs 0");
  expect(differences).toMatchObject([{ input: '"pay 5" like cases.txt', new: "hangs\n" }]);
  const crashing = '[ "$VISE_LINE" = "pay 5" ] || kill -s ABRT $$';
  const { differences: none, notes } = await edited(crashing, ":").json("fuzz --runs 8");
  expect(none).toEqual([]);
  expect(notes).toContainEqual(expect.stringContaining("the old side hung or crashed on 8 inputs"));
});

test.each([
  ["dropped 9 inputs", "date +%N", LINES],
  ["writes outside its scratch", "touch cache", LINES],
  ["does not run on the old side", "no-such-program", LINES],
  ["ends differently on a copy", 'cat "./$VISE_CASE"', 'each = "*.txt"\nrun = "sh tool.sh"'],
])("nothing is called clear where the note says: %s", async (note, tool, probe) => {
  const { verdict, notes } = await edited(tool, `${tool} # edited`, probe).json("fuzz --runs 8");
  expect(verdict).toBe("indeterminate");
  expect(notes).toContainEqual(expect.stringContaining(note));
});

test("an artifact is compared, and is written in the side alone", async () => {
  const repo = edited('echo "a$VISE_LINE" > out.txt', 'echo "b$VISE_LINE" > out.txt', `${LINES}\nfiles = ["out.txt"]`);
  expect((await repo.json("fuzz --runs 2")).differences).toMatchObject([
    { new: expect.stringMatching(/out\.txt:\nb/) },
  ]);
  expect(repo.git("status", "--porcelain", "--ignored", "out.txt")).toBe("");
});

test("each input of a probe with a service gets that service afresh", async () => {
  const service = `service = "api"\n\n[[service]]\nid = "api"\nrun = "node server.js"\nready = "node ask.js"\n`;
  const repo = edited("node ask.js", "node ask.js", `${LINES}\n${service}`);
  const server = 'let n = 0; require("http").createServer((_, r) => r.end("old" + n++)).listen(process.env.VISE_PORT);';
  repo.commit({
    "server.js": server,
    "ask.js": 'fetch("http://localhost:" + process.env.VISE_PORT).then((r) => r.text()).then(console.log);',
  });
  repo.replace("server.js", "old", "new");
  expect((await repo.json("fuzz --runs 0")).differences).toMatchObject([
    { diff: expect.stringContaining("- old1\n+ new1") },
  ]);
});

test("without bubblewrap, commands run only under --no-sandbox", async () => {
  const repo = edited("echo a", "echo b");
  const bin = temporaryFolder();
  bin.write({ bwrap: "#!/bin/sh\nexit 1\n" });
  const env = { PATH: `${bin.root}:${repo.env.PATH}` };
  const refused = await repo.json("fuzz --runs 8", { env });
  expect(refused.verdict).toBe("indeterminate");
  expect(refused.next.detail).toContain("--no-sandbox");
  expect((await repo.json("fuzz --runs 8 --no-sandbox", { env })).verdict).toBe("red");
});
