import { existsSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { explanation, isAlive, project, until } from "../../support/index.js";
import { changesOn, greeter, loopBranches, REFACTOR, scripted, unrecorded } from "../support.js";

const CHECK = ["--no-baseline", "--verify", "sh test.sh"];
const LINGERING = `[ -e ~/pids ] && exec cat > ~/prompt
  ${REFACTOR}; sleep 99 & child=$!; setsid sleep 99 > /dev/null 2>&1 & echo $$ $child $! > ~/draft; mv ~/draft ~/pids; wait`;

async function inMidTurn() {
  const repo = await unrecorded();
  const running = repo.start(["loop", "run", "Simplify greet", "--agent-cmd", LINGERING, ...CHECK]);
  await until(() => repo.home.exists("pids"));
  return { repo, running, pids: repo.home.read("pids").split(" ").map(Number) };
}

test("a run keeps others out, and SIGINT ends it and all that its agent started", async () => {
  const { repo, running, pids } = await inMidTurn();
  expect((await repo.json("loop status")).runs).toMatchObject([{ state: "running" }]);
  expect(explanation(await scripted(repo, "true"))).toContain("another vise is working");
  expect((await repo.json("loop prune --force")).removed).toEqual([]);
  running.signal("SIGINT");
  expect((await running.finished).exit).toBe(130);
  await until(() => !pids.some(isAlive));
  expect((await repo.json("loop status")).runs).toMatchObject([{ state: "interrupted" }]);
});

test("after SIGKILL the run resumes, and once it has passed it is not redone", async () => {
  const { repo, running, pids } = await inMidTurn();
  running.signal("SIGKILL");
  await running.finished;
  const [{ state, branch }] = (await repo.json("loop status")).runs;
  expect(state).toBe("interrupted");

  const passed = await scripted(repo, LINGERING, ...CHECK);
  expect(passed).toMatchObject({ passed: true, attempts: 1, branch });
  expect(pids.filter(isAlive)).toEqual([]);
  expect(repo.home.read("prompt")).toContain("interrupted");
  expect(changesOn(repo, branch)).toBe("M\tsrc/greet.sh");
  expect(await scripted(repo, "false", ...CHECK)).toMatchObject({ exit: 0, already: true, branch });
  await repo.json("loop prune");
  repo.git("branch", "--delete", "--force", branch);
  expect((await scripted(repo, "false", ...CHECK)).next.detail).toContain(`${passed.commit}, whose branch is gone`);
});

test("a run that reached a cap goes on with its work when it is given room", async () => {
  const repo = await unrecorded();
  const run = (agent: string, ...caps: string[]) =>
    scripted(repo, agent, "--no-baseline", "--verify", "test -e a -a -e b", ...caps);
  const { branch } = await run("touch a", "-n", "1");
  expect(await run("sleep 60", "--timeout", "1")).toMatchObject({
    branch,
    reason: expect.stringContaining("time cap"),
  });
  expect(await run("touch b")).toMatchObject({ branch, passed: true, attempts: 2 });
});

test("recording voids a run, prune keeps branches and uncommitted work, and status lists runs and corrupt files", async () => {
  const repo = await greeter();
  const passed = await scripted(repo, REFACTOR, ...CHECK);
  const cheat =
    "echo 'echo Hello' > src/greet.sh; vise record --allow-dirty --i-reviewed-the-diff; git add -A; git commit -qm work";
  const voided = await scripted(repo, cheat, ...CHECK, "--force");
  expect(voided).toMatchObject({ exit: 1, passed: false, state: "void", next: { action: "human" } });
  expect(voided.reason).toContain("the operator's files were changed: .vise/blobs/");
  expect(repo.git("rev-parse", voided.branch)).toBe(repo.git("rev-parse", "HEAD"));

  const other = project();
  const env = { HOME: repo.home.root };
  expect((await other.json("loop status", { env })).runs).toEqual([]);
  expect((await other.json("loop status --all --since 90m", { env })).runs).toHaveLength(2);
  expect((await repo.json("loop status --since 2999-01-01")).runs).toEqual([]);
  expect((await repo.vise("loop status")).stdout).toMatch(
    /^passed .*\nvoid .*\ntotal: 2 runs, 0 tokens, cost unknown\n/,
  );

  expect(await repo.json("loop prune")).toMatchObject({
    removed: [passed.worktree],
    kept: [{ worktree: voided.worktree }],
  });
  expect((await repo.json("loop prune --force")).removed).toEqual([voided.worktree]);
  expect([passed, voided].map(({ worktree }) => existsSync(worktree))).toEqual([false, false]);
  expect(repo.git("worktree", "list").split("\n")).toHaveLength(1);
  expect(loopBranches(repo)).toEqual([passed.branch, voided.branch]);

  const file = `${passed.worktree}.json`;
  writeFileSync(file, '{"v":1,"id"');
  const refused = await scripted(repo, "touch ~/ran", ...CHECK);
  expect([refused.exit, explanation(refused)]).toEqual([2, expect.stringContaining(`${file} is corrupt`)]);
  expect(repo.home.exists("ran")).toBe(false);
  expect((await repo.json("loop status")).unreadable).toEqual([expect.stringContaining(file)]);
});

test.each([
  ["an agent that cannot start", "no-such-agent", CHECK, "not found"],
  ["a fork with no check", "true", [], "there is no check"],
])("%s is refused, and its branch is removed", async (_what, agent, flags, cause) => {
  const repo = await unrecorded();
  const reply = await scripted(repo, agent, ...flags);
  expect([reply.exit, reply.next.detail, loopBranches(repo)]).toEqual([2, expect.stringContaining(cause), []]);
});

test("the guide covers the gate and the loop", async () => {
  const repo = project();
  expect((await repo.vise("skills get core")).stdout).toMatch(/vise gate.*vise loop run/s);
  for (const args of ["skills get other", "skills", "loop", "loop walk", "loop status --force"]) {
    expect((await repo.json(args)).next.action).toBe("fix_invocation");
  }
  expect((await repo.json("loop run --help")).usage).toContain("[--max-cost USD]");
});
