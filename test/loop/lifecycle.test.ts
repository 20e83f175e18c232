import { existsSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { explanation, isAlive, pathWith, project, until } from "../support/index.js";
import { changesOn, GREETING, greeter, loop, loopBranches, REFACTOR, scripted } from "./support.js";

const CHECK = ["--verify", "sh test.sh"];
const LINGERING = `[ -e ~/pids ] && exec cat > ~/prompt
  ${REFACTOR}; sleep 99 & child=$!; setsid sleep 99 > /dev/null 2>&1 & echo $$ $child $! > ~/draft; mv ~/draft ~/pids; wait`;

test.each(["SIGINT", "SIGKILL"] as const)(
  "after %s in mid-turn the run is interrupted, and resumes",
  async (signal) => {
    const repo = await greeter();
    const running = repo.start(["loop", "run", "Simplify greet", "--agent-cmd", LINGERING]);
    await until(() => repo.home.exists("pids"));
    const pids = repo.home.read("pids").split(" ").map(Number);
    const [{ state, branch }] = (await repo.json("loop status")).runs;
    expect(state).toBe("running");
    expect(explanation(await scripted(repo, "true"))).toContain("another vise is working");
    expect((await repo.json("loop prune --force")).removed).toEqual([]);

    running.signal(signal);
    expect((await running.finished).exit).toBe(signal === "SIGINT" ? 130 : undefined);
    if (signal === "SIGINT") await until(() => !pids.some(isAlive));
    expect((await repo.json("loop status")).runs).toMatchObject([{ state: "interrupted" }]);

    expect(await scripted(repo, LINGERING)).toMatchObject({ passed: true, attempts: 1, branch });
    expect(pids.filter(isAlive)).toEqual([]);
    expect(repo.home.read("prompt")).toContain("interrupted");
    expect(changesOn(repo, branch)).toBe("M\tsrc/greet.sh");
  },
);

test("a passed outcome is not redone, unless it is forced, restated or held to more", async () => {
  const repo = project({ ...GREETING, "SPEC.md": "# Tidy up\n\nAll of it.\n" });
  const run = (...flags: string[]) => loop(repo, ["--agent-cmd", REFACTOR, ...CHECK, ...flags], { outcome: "SPEC.md" });
  const first = await run();
  expect(first.id).toMatch(/^tidy-up-[0-9a-f]{8}$/);
  repo.write({ "SPEC.md": "\uFEFF# Tidy up\r\n\r\nAll of it.\r\n" });
  expect(await run()).toMatchObject({ exit: 0, already: true, branch: first.branch });
  expect(await run("--verify", "false")).toMatchObject({ exit: 1, id: first.id });
  expect((await run("--force")).branch).not.toBe(first.branch);
  repo.write({ "SPEC.md": "# Tidy up\n\nSome of it.\n" });
  expect((await run()).id).not.toBe(first.id);
  expect((await repo.json("loop status")).runs.map(({ state }) => state)).toEqual([
    "passed",
    "failed",
    "passed",
    "passed",
  ]);
});

test("a pass from before there was a baseline is redone, and a baseline that is not committed earns a warning", async () => {
  const repo = project(GREETING);
  await repo.vise("record");
  const first = await scripted(repo, REFACTOR, ...CHECK);
  expect(first.warnings[0]).toContain("commit the baseline first");
  await repo.json("loop prune");
  repo.git("branch", "--delete", "--force", first.branch);
  expect((await scripted(repo, REFACTOR, ...CHECK)).next.detail).toContain(`${first.commit}, whose branch is gone`);
  repo.commit();
  expect((await scripted(repo, REFACTOR, ...CHECK)).gate.commands).toContain("vise gate");
  expect((await scripted(repo, REFACTOR)).gate.source).toBe("detected");
});

test("a run that reached a cap goes on with its work when it is given room", async () => {
  const repo = project(GREETING);
  const run = (agent: string, ...caps: string[]) => scripted(repo, agent, "--verify", "test -e a -a -e b", ...caps);
  const { branch } = await run("touch a", "-n", "1");
  expect(await run("sleep 60", "--timeout", "3")).toMatchObject({
    branch,
    reason: expect.stringContaining("time cap"),
  });
  expect(await run("touch b")).toMatchObject({ branch, passed: true, attempts: 2 });
});

test("a branch named vise is refused with the way out", async () => {
  const repo = project(GREETING);
  repo.git("branch", "vise");
  expect((await scripted(repo, REFACTOR, ...CHECK)).next.detail).toContain("git branch -m vise");
});

test.each(["--$(touch ~/ran) `touch ~/ran`; ..lock @{\u001b[2J\n::error::x", "日本語"])(
  "the outcome %j is only text",
  async (outcome) => {
    const repo = project(GREETING);
    const reply = await loop(repo, ["--agent-cmd", `cat > ~/prompt; ${REFACTOR}`, ...CHECK], { outcome });
    expect(reply).toMatchObject({ passed: true, branch: expect.stringMatching(/^vise\/[a-z0-9-]+\/\w+$/) });
    expect(repo.home.read("prompt")).toContain(outcome);
    expect(repo.home.exists("ran")).toBe(false);
    expect(repo.git("log", "-1", reply.branch) + (await repo.vise("loop status")).output).not.toContain("\u001b");
  },
);

test("an agent's command that fails uses an attempt, and its work is not judged", async () => {
  const reply = await scripted(project(GREETING), `${REFACTOR}; echo oops; exit 3`, ...CHECK, "-n", "1");
  expect(reply).toMatchObject({ state: "failed", timeline: [{ errors: "the agent's command exited with 3: oops" }] });
});

test("status filters by repository and time, and prune keeps branches and uncommitted work", async () => {
  const repo = project(GREETING);
  const passed = await scripted(repo, REFACTOR, ...CHECK);
  const failed = await scripted(repo, "echo > src/greet.sh; git commit -qam Empty", ...CHECK, "--force");
  const other = project();
  const env = { HOME: repo.home.root };
  expect((await other.json("loop status", { env })).runs).toEqual([]);
  expect((await other.json("loop status --all --since 90m", { env })).runs).toHaveLength(2);
  expect((await repo.json("loop status --since 2999-01-01")).runs).toEqual([]);
  expect((await repo.vise("loop status")).stdout).toMatch(
    /^passed .*\nfailed .*\ntotal: 2 runs, 0 tokens, cost unknown\n/,
  );

  expect(await repo.json("loop prune")).toMatchObject({
    removed: [passed.worktree],
    kept: [{ worktree: failed.worktree }],
  });
  expect((await repo.json("loop prune --force")).removed).toEqual([failed.worktree]);
  expect([passed, failed].map(({ worktree }) => existsSync(worktree))).toEqual([false, false]);
  expect(repo.git("worktree", "list").split("\n")).toHaveLength(1);
  expect(loopBranches(repo)).toEqual([passed.branch, failed.branch]);
});

test("a corrupt state file stops its outcome before any turn, and status names it", async () => {
  const repo = project(GREETING);
  const file = `${(await scripted(repo, "true", ...CHECK)).worktree}.json`;
  for (const text of ['{"v":1,"id"', '{"v":1}', "null"]) {
    writeFileSync(file, text);
    const reply = await scripted(repo, "touch ~/ran", ...CHECK);
    expect([reply.exit, explanation(reply)]).toEqual([2, expect.stringContaining(`${file} is corrupt`)]);
  }
  expect(repo.home.exists("ran")).toBe(false);
  expect((await repo.json("loop status")).unreadable).toEqual([expect.stringContaining(file)]);
});

test.each([
  ["--verify true", "AI_GATEWAY_API_KEY is not set"],
  ["--verify true --model sonet", 'unknown model "sonet"; the nearest alias is sonnet'],
  ["--verify true --model openai-compatible:x", "needs --base-url"],
  ["--verify true --model openai-compatible:x --base-url http://127.0.0.1:9 --max-cost 1", "add --price"],
  ["--verify true --agent claude", "claude is not on PATH"],
  ["--verify true --agent-cmd no-such-agent", "not found"],
  ["--verify true --agent-cmd true --max-cost 1", "reports no cost"],
  ["--verify true --agent-cmd true --from nowhere", 'no commit "nowhere"'],
  ["--verify true --agent-cmd true --contract absent.js", "the contract absent.js is not a file"],
  ["--verify true --agent-cmd true --link node_modules", "never linked"],
  ["--verify true --agent-cmd true --link test.sh", "not an ignored file"],
  ["--verify true --agent-cmd true --ladder a@hi", 'unknown effort "hi"'],
  ["--verify true --agent-cmd true -n 0", "--max-attempts cannot be"],
  ["--verify true --agent-cmd true --env OPENAI_API_KEY", "no check gets"],
  ["--verify true --agent-cmd true --gate-crash-pattern (", "regular expression"],
  ["--agent-cmd true", "there is no check"],
])("%s is refused, and nothing is left", async (flags, cause) => {
  const repo = project(GREETING);
  const reply = await loop(repo, flags.split(" "), { env: { PATH: pathWith("git", "sh") } });
  expect([reply.exit, reply.next.detail]).toEqual([2, expect.stringContaining(cause)]);
  expect(loopBranches(repo)).toEqual([]);
});

test("the guide covers the gate and the loop", async () => {
  const repo = project();
  expect((await repo.vise("skills get core")).stdout).toMatch(/vise gate.*vise loop run/s);
  for (const args of ["skills get other", "skills", "loop", "loop walk", "loop status --force"]) {
    expect((await repo.json(args)).next.action).toBe("fix_invocation");
  }
  expect((await repo.json("loop run --help")).usage).toContain("[--max-cost USD]");
});
