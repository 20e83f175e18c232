import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { Folder, pathWith, temporaryFolder } from "../../support/index.js";
import { claudeEvents } from "../fakes.js";
import { DONE, KEYS as env, KEY, mockModel, times, write } from "../mock-model.js";
import { BREAKING, changesOn, FAITHFUL, greeter, loop, unrecorded } from "../support.js";

test("an edit that passes the tests but changes behavior is fed back, and the next one is committed", async () => {
  const repo = await greeter();
  const model = await mockModel([
    { tool: "read", input: { path: "src/greet.sh" }, thought: "Look first." },
    write(BREAKING),
    DONE,
    { tool: "edit", input: { path: "src/greet.sh", old_string: "Hello $1", new_string: "Hello, $1!" } },
    DONE,
  ]);
  const reply = await loop(repo, [...model.flags, "--verify", "sh test.sh", "--reasoning"], { env });
  expect(reply).toMatchObject({
    exit: 0,
    next: { action: "proceed" },
    passed: true,
    state: "passed",
    attempts: 2,
    finalModel: "sonnet",
    finalEffort: "xhigh",
    gate: { commands: ["sh test.sh", "vise gate"], source: "explicit" },
    vise: { verdict: "green" },
    timeline: [
      { attempt: 0, config: { model: "sonnet", effort: "high" }, verdict: "fail", usage: times(3) },
      { attempt: 1, config: { model: "sonnet", effort: "xhigh" }, verdict: "pass", usage: times(2) },
    ],
    usage: times(5),
  });
  // USD per million for this model: 2 in, 10 out, 0.1 read from the cache and 2.5 written to it.
  const answer = (1000 * 2 + 200 * 10 + 4000 * 0.1 + 500 * 2.5) / 1e6;
  const costs = [...reply.timeline, reply].map(({ usage }) => usage.cost);
  expect(costs).toEqual([3, 2, 5].map((count) => expect.closeTo(count * answer, 9)));

  expect(model.requests[1].text).toContain("name=$1");
  expect(model.requests[3].text).toContain("- Hello, Ada!\\n+ Hello Ada");
  expect(model.requests.map(({ body }) => body.providerOptions.anthropic.effort).join()).toBe(
    "high,high,high,xhigh,xhigh",
  );
  expect(reply.stderr).toMatch(/warning: `sh test.sh` passed on the untouched fork.*Look first.*write: src.*GATE RED/s);

  expect(changesOn(repo, reply.branch)).toBe("M\tsrc/greet.sh");
  expect(`${repo.git("show", `${reply.branch}:src/greet.sh`)}\n`).toBe(FAITHFUL);
  expect(repo.git("rev-parse", `${reply.branch}~`)).toBe(repo.git("rev-parse", "HEAD"));
  expect(repo.git("-C", reply.worktree, "status", "--porcelain")).toBe("");
});

test("file tools stay in the worktree, and no key reaches the shell, the checks, the state or the output", async () => {
  const repo = await unrecorded();
  const outside = temporaryFolder();
  symlinkSync(outside.root, repo.path("outside"));
  repo.commit();
  repo.home.write({ secret: KEY });
  const model = await mockModel([
    { tool: "write", input: { path: "outside/planted", content: "" } },
    { tool: "write", input: { path: repo.path("planted"), content: "" } },
    { tool: "bash", input: { command: "env > ~/shell-env; cat ~/secret; echo > new" } },
    DONE,
    { status: 429 },
    { status: 401 },
  ]);
  const check = "env > ~/check-env; cat ~/secret; false";
  const flags = [...model.flags, "-v", "--verify", check, "--env", "WANTED"];
  const reply = await loop(repo, flags, { env: { ...env, WANTED: "1", UNWANTED: "1" } });
  expect(reply).toMatchObject({ exit: 2, state: "void", attempts: 1, reason: expect.stringContaining("401") });
  expect(model.requests[2].text.match(/is outside the worktree/g)).toHaveLength(2);
  expect(outside.exists("planted")).toBe(false);
  const names = repo.home.lines("check-env").map((line) => line.split("=")[0]);
  expect(names.filter((name) => !["PWD", "SHLVL", "_"].includes(name)).sort()).toEqual([
    "CI",
    "HOME",
    "PATH",
    "WANTED",
  ]);
  const state = await repo.shell("cat ~/.local/state/vise/*/*/*.json");
  const sent = model.requests.map(({ text }) => text);
  expect(state.stdout).toContain("[key]");
  expect(JSON.stringify([reply, state, sent, repo.home.read("shell-env")])).not.toContain(KEY);
});

type Call = { edit?: string; events: object[]; exit?: number; dies?: boolean };

/** A PATH on which `name` is a stand-in that plays one call after another, and notes how it was called. */
function standIn(name: string, calls: Call[]) {
  const bin = new Folder(pathWith("git", "sh"));
  bin.write({
    [name]: `#!${process.execPath}
      const fs = require("node:fs");
      const log = __dirname + "/calls";
      fs.appendFileSync(log, JSON.stringify({ args: process.argv.slice(2).join(" "), prompt: fs.readFileSync(0, "utf8") }) + "\\n");
      const { edit, events, exit, dies } = ${JSON.stringify(calls)}[fs.readFileSync(log, "utf8").split("\\n").length - 2];
      if (edit) fs.writeFileSync("src/greet.sh", edit);
      console.log("a notice that is no JSON");
      for (const event of events) console.log(JSON.stringify(event));
      if (dies) process.kill(process.pid, "SIGKILL");
      process.exitCode = exit;`,
  });
  return { env: { PATH: bin.root }, calls: () => bin.lines("calls").map((line) => JSON.parse(line)) };
}

test("an agent's CLI is started with the prompt, and a rerun keeps what the earlier run spent", async () => {
  const repo = await unrecorded();
  const claude = standIn("claude", [
    { edit: BREAKING, events: claudeEvents(1) },
    { edit: FAITHFUL, events: claudeEvents(2) },
  ]);
  const flags = [
    "--agent",
    "claude",
    "--max-cost",
    "2",
    "-n",
    "1",
    "-v",
    "--no-baseline",
    "--verify",
    '[ "$(sh src/greet.sh A)" = "Hello, A!" ]',
  ];
  expect(await loop(repo, flags, claude)).toMatchObject({
    state: "failed",
    stderr: expect.stringContaining("Edit: src/greet.sh"),
  });
  expect(claude.calls()).toEqual([
    { args: expect.stringMatching(/^-p .* --max-budget-usd 2$/), prompt: expect.stringContaining("Simplify greet") },
  ]);
  expect(await loop(repo, flags, claude)).toMatchObject({
    passed: true,
    usage: { cost: 0.5 },
    earlierUsage: { cost: 0.25 },
  });
  expect((await repo.json("loop status")).usage.cost).toBe(0.75);
});

test("a killed turn is not free when the run resumes, and a final error gives its remedy", async () => {
  const repo = await unrecorded();
  const expired = { type: "result", is_error: true, errors: ["ended"], startup_failure_reason: "org_signin_ended" };
  const claude = standIn("claude", [
    { events: [expired], exit: 1 },
    { events: claudeEvents(1).slice(0, -1), dies: true },
    { edit: FAITHFUL, events: claudeEvents(1) },
  ]);
  const upTo = (cap) =>
    loop(repo, ["--agent", "claude", "--max-cost", cap, "--no-baseline", "--verify", "true"], claude);
  expect(await upTo("2")).toMatchObject({ exit: 2, next: { detail: expect.stringContaining("sign in") } });
  const stopped = await upTo("2");
  expect(stopped).toMatchObject({ exit: 1, reason: expect.stringContaining("is unknown") });
  expect(await upTo("2")).toMatchObject({ branch: stopped.branch, reason: stopped.reason });
  expect(await upTo("3")).toMatchObject({ branch: stopped.branch, passed: true });
  expect(claude.calls()[2].args).toMatch(/--max-budget-usd 1$/);
  expect((await repo.json("loop status")).usage).not.toHaveProperty("cost");
});
