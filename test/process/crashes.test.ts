import { expect, test } from "vitest";
import { signalBehind } from "../../src/process/crashes.js";
import { expectOutcome, freeze, manifest, project } from "../support/index.js";

test.each([
  ["dash", 139, "Segmentation fault (core dumped)\n", 11, 11],
  ["dash", 137, "Killed\n", 9, 9],
  ["a silent shell", 139, "", 11, undefined],
  ["a silent shell", 134, "assertion failed\n", 6, undefined],
  ["a silent shell", 137, "3 Killed, 2 left\n", 9, undefined],
  ["a silent shell", 143, "", 15, undefined],
  ["bash", 137, "sh: line 1:   812 Killed                  ./app\n", 9, 9],
  ["bash, in a pipeline", 137, "sh: line 1: 811 Done   cat\n       812 Killed     | ./app\n", 9, 9],
  ["macOS", 137, "sh: line 1: 57070 Killed: 9               ./app\n", 9, 9],
  ["macOS", 143, "Terminated: 15\n", 15, 15],
  ["the program", 129, "usage: git\n", undefined, undefined],
  ["the program", 1, "Killed\n", undefined, undefined],
])("from %s, exit %i after %j is signal %s, and %s if that code is expected", (_, code, stderr, signal, ifExpected) => {
  expect([signalBehind(code, stderr), signalBehind(code, stderr, code)]).toEqual([signal, ifExpected]);
});

const crash = (signal: string) => `sh -c 'ulimit -c 0; kill -${signal} $$'`;

test("a crash is not frozen, whatever the shell says of it", async () => {
  const probes = {
    alone: crash("SEGV"),
    piped: `true | ${crash("SEGV")}`,
    silenced: `exec 2> /dev/null; ${crash("SEGV")}; exit $?`,
    substituted: `out=$(${crash("SEGV")})`,
    under_bash: { run: 'bash -c "$SCRIPT"', env: { SCRIPT: `${crash("SEGV")}; exit $?` } },
    unwanted: { run: 'bash -c "$SCRIPT"', env: { SCRIPT: `${crash("KILL")}; exit $?` } },
  };
  const reply = await project({ "vise.toml": manifest(probes) }).json("record");
  expectOutcome(reply, "fix_probe", Object.keys(probes));
  for (const id of Object.keys(probes)) {
    expect(reply.failures[id].detail).toContain(id === "unwanted" ? "SIGKILL" : "SIGSEGV");
  }
});

test("a kill of which the shell says nothing is refused, unless the probe expects its code", async () => {
  const silent = (signal: string) => `exec 2> /dev/null; ${crash(signal)}; exit $?`;
  const probes = { killed: silent("KILL"), ended: silent("TERM"), meant: { run: "exit 143", expect: { exit: 143 } } };
  expectOutcome(await project({ "vise.toml": manifest(probes) }).json("record"), "fix_probe", ["killed", "ended"]);
});

test("a crash that was frozen under rules 1 fails, with the way to record it again", async () => {
  const repo = await freeze(project({ "vise.toml": manifest({ old: 'exit "$(cat code)"' }), code: "3" }));
  const lockfile = repo.lockfile();
  lockfile.probes.old = { ...lockfile.probes.old, exit: 139, rules: undefined };
  repo.commit({ code: "139", "vise.lock": `${JSON.stringify(lockfile, null, 2)}\n` });
  const reply = await repo.json("gate");
  expectOutcome(reply, "fix_probe", ["old"]);
  expect(reply.next.detail).toMatch(/SIGSEGV.*record it/);
});
