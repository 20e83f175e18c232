import { expect, test } from "vitest";
import { counts, expectOutcome, GREETER, manifest, project, recorded, sha256 } from "../support/index.js";

const TWO_PROBES = { "vise.toml": manifest({ first: "cat a", second: "cat b" }), a: "a\n", b: "b\n" };

test("exit 0: unchanged behavior is two lines, whatever happened to the code", async () => {
  const repo = await recorded({ "vise.toml": manifest({ sum: "./sum" }), sum: "#!/bin/sh\necho $((1 + 2))\n" });
  repo.write({ sum: "#!/bin/sh\necho 3\n" });

  const reply = await repo.json("gate");
  expectOutcome(reply, "green");
  expect(reply).toMatchObject({ cmd: "gate", counts: counts({ declared: 1, pass: 1 }) });
  expect(reply.lock).toMatch(/^sha256:[0-9a-f]{64}$/);
  expect(Object.keys(reply).sort()).toEqual(["cmd", "counts", "exit", "lock", "next", "v", "verdict"]);
  expect(await repo.vise("gate")).toMatchObject({
    exit: 0,
    stdout: `GATE GREEN — 1/1\nlock: ${reply.lock}\n`,
    stderr: "",
  });
  expect((await repo.vise("gate --quiet")).stdout).toBe("GATE GREEN — 1/1\n");
});

test("exit 1: a change of behavior is red until it is reverted", async () => {
  const repo = await recorded(TWO_PROBES);
  const baseline = repo.baseline();
  repo.write({ b: "changed\n" });

  const reply = await repo.json("gate");
  expectOutcome(reply, "behavior", ["second"]);
  expect(reply).toMatchObject({ classes: ["behavior"], counts: counts({ declared: 2, pass: 1, behavior: 1 }) });
  expect(reply.failures.second).toMatchObject({
    class: "behavior",
    expect: { exit: 0, stdout: sha256("b\n"), stderr: sha256("") },
    got: { exit: 0, stdout: sha256("changed\n"), stderr: sha256("") },
  });
  expect((await repo.vise("gate")).stdout).toMatch(
    /^GATE RED \[behavior\] — 1\/2: second\nlock: sha256:\w{64}\nnext: .*revert.*\n$/,
  );
  expect(await repo.vise("gate --quiet")).toMatchObject({ exit: 1, stdout: "GATE RED [behavior] — 1/2: second\n" });
  expect(repo.baseline()).toEqual(baseline);

  repo.git("checkout", "b");
  expectOutcome(await repo.json("gate"), "green");
});

test("exit 1: the exit code and stderr are behavior too, and so is the stream a line goes to", async () => {
  const repo = await recorded({
    "vise.toml": manifest({ code: "sh code.sh", warning: "sh warning.sh", stream: "sh stream.sh" }),
    "code.sh": "exit 3",
    "warning.sh": "echo old >&2",
    "stream.sh": "echo line",
  });
  repo.write({ "code.sh": "exit 0", "warning.sh": "echo new >&2", "stream.sh": "echo line >&2" });
  const reply = await repo.json("verify");
  expectOutcome(reply, "behavior", ["code", "stream", "warning"]);
  expect(reply.failures.code).toMatchObject({ expect: { exit: 3 }, got: { exit: 0 } });
  expect(reply.failures.warning.diff).toContain("@@ stderr, line 1 @@");
});

test("exit 2, fix_probe: a missing tool and death by a signal are not behavior", async () => {
  const repo = await recorded({
    "vise.toml": manifest({ tool: ". ./tool.sh", killed: ". ./killed.sh" }),
    "tool.sh": "",
    "killed.sh": "",
  });
  repo.write({ "tool.sh": "no-such-tool", "killed.sh": "kill -KILL $$" });
  const reply = await repo.json("gate");
  expectOutcome(reply, "fix_probe", ["killed", "tool"]);
  expect(reply).toMatchObject({ classes: ["harness"], counts: counts({ declared: 2, harness: 2 }) });
  expect(reply.failures.tool.detail).toContain("no-such-tool");
  expect(reply.failures.killed.detail).toMatch(/KILL|signal/);
});

test("exit 2, human: a probe that is gone or changed is not run, a new one runs once, and the others are judged", async () => {
  const note = (id: string) => `echo ${id} >> "$HOME/ran"`;
  const repo = await recorded({
    "vise.toml": manifest({ kept: note("kept"), edited: note("edited"), gone: note("gone") }),
  });
  repo.home.remove("ran");
  repo.write({
    "vise.toml": manifest({ kept: note("kept"), edited: `${note("edited")}; true`, added: note("added") }),
  });

  const reply = await repo.json("gate");
  expectOutcome(reply, "human", ["added", "edited", "gone"]);
  expect(reply.counts).toEqual(counts({ declared: 4, pass: 1, harness: 3 }));
  expect(repo.home.lines("ran")).toEqual(["kept", "added"]);
});

test("exit 2: having no probes is never green", async () => {
  const repo = await recorded(GREETER);
  repo.write({ "vise.toml": manifest({}) });
  expectOutcome(await repo.json("gate"), "human");

  const empty = project({ "vise.toml": manifest({}) });
  expect(await empty.json("record")).toMatchObject({ exit: 2, classes: ["harness"] });
  expect(empty.exists("vise.lock")).toBe(false);
});

test("exit 4: without a baseline nothing runs and nothing counts as a pass", async () => {
  const repo = project({ "vise.toml": manifest({ greet: 'touch "$HOME/ran"' }) });
  for (const command of ["gate", "verify"]) {
    const reply = await repo.json(command);
    expectOutcome(reply, "record_first");
    expect(reply).toMatchObject({ cmd: command, classes: ["harness"], counts: { declared: 1, pass: 0 } });
    expect(reply.next.detail).toContain("vise record");
  }
  expect(repo.home.exists("ran")).toBe(false);
});

test("with several classes all are listed, and the exit follows harness, flake, behavior", async () => {
  const repo = await recorded({
    "vise.toml": manifest({ changed: ". ./a", noisy: ". ./b", broken: ". ./c", edited: "true" }),
    a: "",
    b: "",
    c: "",
  });
  repo.write({ a: "echo changed", b: "echo $$" });
  const flaky = await repo.json("gate");
  expectOutcome(flaky, "flake", ["changed", "noisy"]);
  expect(flaky.classes.toSorted()).toEqual(["behavior", "flake"]);

  repo.commit({ c: "exit 127" });
  const broken = await repo.json("gate");
  expectOutcome(broken, "fix_probe", ["broken", "changed", "noisy"]);
  expect(broken.classes.toSorted()).toEqual(["behavior", "flake", "harness"]);
  expect(broken.counts).toEqual(counts({ declared: 4, pass: 1, behavior: 1, flaky: 1, harness: 1 }));

  repo.replace("vise.toml", '"true"', '":"');
  expectOutcome(await repo.json("gate"), "human", ["broken", "changed", "edited", "noisy"]);
});

test("--probe narrows the denominator, and says so", async () => {
  const repo = await recorded(TWO_PROBES);
  repo.write({ b: "changed\n" });
  const reply = await repo.json("gate --probe first");
  expectOutcome(reply, "green");
  expect(reply).toMatchObject({ partial: true, counts: counts({ declared: 1, pass: 1 }) });
  expectOutcome(await repo.json("verify --probe first --probe second"), "behavior", ["second"]);
});

test("a broad failure names ten ids on the line, and every id with at most twenty diffs in JSON", async () => {
  const ids = Array.from({ length: 25 }, (_, index) => `p${index + 10}`);
  const repo = await recorded({
    "vise.toml": manifest(Object.fromEntries(ids.map((id) => [id, `read word < word; echo ${id} $word`]))),
    word: "old\n",
  });
  repo.write({ word: "new\n" });

  const { stdout } = await repo.vise("gate --quiet");
  expect(stdout).toMatch(/^GATE RED \[behavior\] — 0\/25: .*\+15 more\n$/);
  expect(stdout.match(/p\d\d/g)).toHaveLength(10);

  const reply = await repo.json("verify");
  expectOutcome(reply, "behavior", ids);
  expect(ids.filter((id) => reply.failures[id].diff)).toHaveLength(20);
});

test("ids that are also names of JavaScript's own properties are judged like any other", async () => {
  const ids = ["constructor", "toString", "10", "9"];
  const repo = await recorded({
    ...GREETER,
    "vise.toml": manifest(Object.fromEntries(ids.map((id) => [id, "cat greeting.txt"]))),
  });
  repo.write({ "greeting.txt": "changed\n" });
  expectOutcome(await repo.json("gate"), "behavior", ids);
});
