import { existsSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  expectOutcome,
  explanation,
  freeze,
  isAlive,
  manifest,
  type Project,
  pathWith,
  project,
  sha256,
  until,
} from "../support/index.js";

const TOOLS = ["sh", "git", "ps", "mkfifo", "cat", "sleep", "yes", "head"];
const REMEMBER = 'echo $! >> "$HOME/pids"';
/** While `$HOME/hang` exists, this waits on a child that ignores polite signals. */
const HANGS = `if [ -e "$HOME/hang" ]; then echo "$VISE_TMP" > "$HOME/scratch"; trap '' INT TERM; sleep 99 & ${REMEMBER}; wait; fi`;

const survivors = (repo: Project) => repo.home.lines("pids").map(Number).filter(isAlive);

async function expectNoSurvivors(repo: Project) {
  expect(repo.home.lines("pids")).not.toEqual([]);
  await until(() => survivors(repo).length === 0);
}

async function startHanging(repo: Project, command: string) {
  repo.home.write({ hang: "" });
  const running = repo.start(command);
  await until(() => repo.home.lines("pids").length > 0);
  repo.home.remove("hang");
  return running;
}

describe.each([
  { launcher: "the Perl relay", tools: [...TOOLS, "perl"] },
  { launcher: "Node alone", tools: TOOLS },
])("probes started by $launcher", ({ tools }) => {
  function declare(probes: Parameters<typeof manifest>[0]) {
    const repo = project({ "vise.toml": manifest(probes) });
    repo.env.PATH = pathWith(...tools);
    onTestFinished(() => {
      for (const pid of survivors(repo)) process.kill(pid, "SIGKILL");
    });
    return repo;
  }

  test("have an empty stdin and real pipes, as in any shell pipeline", async () => {
    const repo = declare({
      streams:
        "cat; cat /dev/stdin; echo out > /dev/stdout; echo err > /dev/stderr; [ -p /dev/stdout ] && [ -p /dev/stderr ] && yes | head -1",
    });
    expect(await repo.json("run streams", { input: "typed by the caller\n" })).toMatchObject({
      exit: 0,
      stdout: "out\ny\n",
      stderr: "err\n",
    });
  });

  test("can fill both pipes, and an exit code of 130 is not a signal", async () => {
    const repo = await freeze(declare({ loud: "yes e | head -c 300000 >&2; yes o | head -c 300000; exit 130" }));
    expect(repo.lockfile().probes.loud).toMatchObject({
      exit: 130,
      stdout: sha256("o\n".repeat(150_000)),
      stderr: sha256("e\n".repeat(150_000)),
    });
  });

  test("can signal their own group without reaching vise or the next probe", async () => {
    const reply = await declare({ group: "kill -TERM 0", next: "echo fine" }).json("record");
    expectOutcome(reply, "fix_probe", ["group"]);
  });

  test("end with their whole group at the timeout", async () => {
    const repo = await freeze(declare({ slow: { run: HANGS, timeout: 1 } }));
    repo.home.write({ hang: "" });
    const reply = await repo.json("gate");
    expectOutcome(reply, "fix_probe", ["slow"]);
    expect(reply.failures.slow.detail).toMatch(/timed? ?out/);
    await expectNoSurvivors(repo);
  });

  test("leave no background child when the shell exits", async () => {
    const repo = declare({ leaves: `sleep 99 & ${REMEMBER}; echo done` });
    expectOutcome(await repo.json("record"), "green");
    await expectNoSurvivors(repo);
  });

  test("fail when a child outside the group still holds their pipes", async () => {
    const daemon =
      'const child = child_process.spawn("sleep", ["99"], { detached: true, stdio: "inherit" }); child.unref(); child.pid';
    const repo = declare({
      holds: { run: '"$NODE" -p "$DAEMON" 3>&1 >> "$HOME/pids"', env: { NODE: process.execPath, DAEMON: daemon } },
    });
    const reply = await repo.json("run holds");
    expectOutcome(reply, "fix_probe", ["holds"]);
    expect(explanation(reply)).toMatch(/pipe|held|open/);
  });

  test.each([
    ["SIGINT", 130],
    ["SIGTERM", 143],
  ] as const)("end on %s, and vise exits %i having written nothing", async (signal, exit) => {
    const repo = declare({ slow: HANGS });
    const running = await startHanging(repo, "record");
    running.signal(signal);
    expect((await running.finished).exit).toBe(exit);
    await expectNoSurvivors(repo);
    expect(existsSync(repo.home.lines("scratch")[0])).toBe(false);
    expect(repo.exists(".vise/run.lock")).toBe(false);
    expect(repo.baseline()).toEqual({});
  });

  test.each(["after", "before"])("are ended by the next run, when vise was killed %s it listed them", async (when) => {
    const repo = await freeze(declare({ slow: HANGS }));
    const baseline = repo.baseline();
    const running = await startHanging(repo, "record --i-reviewed-the-diff");
    running.signal("SIGKILL");
    await until(() => !isAlive(running.pid));
    const list = ".vise/tmp/running";
    if (when === "before") repo.write({ [list]: `${repo.lines(list).slice(0, 2).join("\n")}\n` });

    expectOutcome(await repo.json("gate"), "green");
    await expectNoSurvivors(repo);
    expect(existsSync(repo.home.lines("scratch")[0])).toBe(false);
    expect(repo.baseline()).toEqual(baseline);
  });
});
