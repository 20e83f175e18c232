import { delimiter } from "node:path";
import { expect, test } from "vitest";
import { isCrash } from "../../src/loop/checks/crash.js";
import { explanation, freeze, manifest, project } from "../support/index.js";
import { changesOn, GREETING, greeter, loop, loopBranches, REFACTOR, scripted } from "./support.js";

const COUNTED = `echo >> ~/turns; ${REFACTOR}`;
const once = (trouble: string) => `[ -e ~/once ] || { touch ~/once; ${trouble}; }`;

test.each([
  ["fails, then passes", once("exit 1"), []],
  ["times out", once("sleep 60"), ["--gate-timeout", "2"]],
  ["is missing", "sh ~/check.sh || { echo true > ~/check.sh; false; }", ["--gate-crash-pattern", "check.sh"]],
  [
    "prints a crash pattern",
    "echo >> ~/n; [ $(wc -l < ~/n) -gt 2 ] || { echo OOM; false; }",
    ["--gate-crash-pattern", "^OOM"],
  ],
])("a check that %s is run again, with no new turn", async (_what, check, flags) => {
  const repo = project(GREETING);
  const reply = await scripted(repo, COUNTED, "--no-baseline", "--verify", check, ...flags);
  expect(reply).toMatchObject({ passed: true, attempts: 1, stderr: expect.stringContaining("inconclusive") });
  expect(repo.home.read("turns")).toHaveLength(1);
});

test("a checker that keeps crashing voids the run after three rounds, unless another check really fails", async () => {
  const repo = project(GREETING);
  const crashing = ["--no-baseline", "--verify", "echo >> ~/rounds; no-such-checker"];
  expect(await scripted(repo, COUNTED, ...crashing)).toMatchObject({ state: "void", attempts: 1 });
  expect([repo.home.read("turns").length, repo.home.read("rounds").length]).toEqual([1, 3]);
  const reply = await scripted(repo, COUNTED, ...crashing, "--verify", "echo wrong total; false", "-n", "1");
  expect(reply).toMatchObject({ state: "failed", timeline: [{ errors: expect.stringContaining("wrong total") }] });
});

test.each([
  ["tsc --noEmit", "sh: 1: tsc: not found", true],
  ["npm run test", "sh: 1: vitest: not found", true],
  ["node ./check.js", "Error: Cannot find module '/work/tree/check.js'", true],
  ["sh check.sh", "sh: 0: cannot open check.sh: No such file", true],
  ["python3 -m pytest", "/usr/bin/python3: No module named pytest", true],
  ["python3 check.py", 'Traceback:\n  File "/w/check.py", line 2, in <module>\nKeyError: 1', true],
  ["python3 check.py", 'Traceback:\n  File "/w/check.py", line 2, in <module>\nAssertionError', false],
  ["python3 check.py", 'Traceback:\n  File "/w/check.py", line 2\n  File "/w/app.py", line 9\nKeyError: 1', false],
  ["node check.js", "Error: Cannot find module './parser.js'\nRequire stack:\n- /work/tree/check.js", false],
  ["sh check.sh", "check.sh: 3: frobnicate: not found", false],
  ["npm test", "Error: Cannot find module '/work/tree/new.test.js'", false],
])("%s printing %j has crashed: %s", (command, output, crashed) => {
  expect(isCrash(command, output, { test: "vitest run new.test.js" })).toBe(crashed);
});

test("a round counts once against the rerun limit, although a check gates too", async () => {
  const run =
    "sh src/greet.sh Ada; [ ! -s ~/noise ] || { wc -l < ~/noise; sed 1d ~/noise > ~/rest; mv ~/rest ~/noise; }";
  const repo = await greeter({ "vise.toml": manifest({ greet: run }) });
  const noisyFor = (runs: number) => `seq ${runs} > ~/noise; ${REFACTOR}`;
  expect(await scripted(repo, noisyFor(4), "--verify", "vise gate")).toMatchObject({ passed: true, attempts: 1 });
  const reply = await scripted(repo, noisyFor(99), "--verify", "vise gate", "--force");
  expect(reply).toMatchObject({
    state: "void",
    attempts: 1,
    vise: { exit: 3 },
    reason: expect.stringContaining("2 times"),
  });
});

test("a fork whose gate is red stops the run before any turn, and leaves nothing", async () => {
  const repo = await greeter();
  repo.commit({ "src/greet.sh": "echo Bye\n" });
  const reply = await scripted(repo, COUNTED);
  expect([reply.exit, explanation(reply)]).toEqual([2, expect.stringContaining("untouched fork: GATE RED")]);
  expect([repo.home.exists("turns"), loopBranches(repo)]).toEqual([false, []]);
  expect(await scripted(repo, COUNTED, "--from", "HEAD~")).toMatchObject({ passed: true });
});

test("an unmet pin is the work to do, and its diff is fed back", async () => {
  const toml = manifest({ bye: { run: "sh bye.sh", expect: { stdout: "bye.txt" } } });
  const repo = await freeze(project({ "vise.toml": toml, "bye.txt": "Farewell\n", "bye.sh": "" }));
  const reply = await scripted(repo, "if grep -q -- '- Farewell'; then w=Farewell; fi; echo \"echo $w\" > bye.sh");
  expect(reply.timeline.map(({ verdict }) => verdict)).toEqual(["fail", "pass"]);
});

test("a gate that needs a person stops the run", async () => {
  const toml = manifest({ greet: "sh src/greet.sh Ada" }, { env: { fingerprint: ["cat version"] } });
  const reply = await scripted(await greeter({ "vise.toml": toml, version: "1" }), "echo 2 > version");
  expect(reply).toMatchObject({ exit: 1, attempts: 1, reason: expect.stringContaining("needs a person") });
});

test("in an npm workspaces repository, the checks judge the worktree's code and not the user's", async () => {
  const scripts = { test: "node -e \"process.exit(require('answer') === 42 ? 0 : 1)\" && answer | grep 42" };
  const repo = project({
    ".gitignore": "node_modules/\n.env\n",
    "package.json": JSON.stringify({ private: true, workspaces: ["packages/*"], scripts }),
    "packages/answer/package.json": JSON.stringify({ name: "answer", version: "1.0.0", bin: "cli.js" }),
    "packages/answer/cli.js": '#!/usr/bin/env node\nconsole.log(require("./index.js"));\n',
    "packages/answer/index.js": "module.exports = 0;\n",
  });
  repo.home.write({ ".npmrc": "offline=true\nupdate-notifier=false\n" });
  await repo.shell("npm install --no-audit && git add -A && git commit -qm Lock");
  repo.write({ ".env": "linked", "packages/answer/index.js": "module.exports = 42;\n" });
  expect((await repo.shell("npm test")).exit).toBe(0);

  const agent =
    'echo "module.exports = $((41 + VISE_ATTEMPT));" > packages/answer/index.js; cp .env ~/seen; echo $PATH > ~/path';
  const env = { PATH: [repo.path("node_modules/.bin"), repo.env.PATH].join(delimiter) };
  const reply = await loop(repo, ["--agent-cmd", agent, "--link", ".env"], { env });
  expect(reply).toMatchObject({ passed: true, gate: { commands: ["npm run test"], source: "detected" } });
  expect(reply.timeline.map(({ verdict }) => verdict)).toEqual(["fail", "pass"]);
  expect(repo.home.read("seen")).toBe("linked");
  expect(repo.home.read("path")).not.toContain(repo.root);
  expect((await repo.shell("npm test")).exit).toBe(0);
});

test.each([
  ["a build of the fork", "rm src/greet.sh"],
  ["a build of the agent's", "mkdir -p dist; cp src/greet.sh dist; rm src/greet.sh"],
  ["a source that a new rule ignores", "mv src/greet.sh src/new.sh; echo new.sh >> .gitignore"],
  ["a folder that ignores itself", "mkdir src/more; echo '*' > src/more/.gitignore; mv src/greet.sh src/more"],
])("the checks do not see %s, which the commit would lack", async (_what, agent) => {
  const repo = project({ ...GREETING, ".gitignore": "dist/\n" });
  const check = "mkdir -p dist; find src -name '*.sh' -exec cp {} dist/greet.sh ';'; cat dist/* | grep Hello";
  expect(await scripted(repo, agent, "--verify", check, "-n", "1")).toMatchObject({ state: "failed" });
  expect(await scripted(repo, REFACTOR, "--verify", check, "--force")).toMatchObject({ state: "passed" });
});

test("what the install step changes is neither the agent's doing nor committed", async () => {
  const scripts = { prepare: "echo more >> notes.txt; echo made > generated", test: "test -e generated" };
  const repo = project({ ...GREETING, "notes.txt": "", "package.json": JSON.stringify({ scripts }) });
  repo.home.write({ ".npmrc": "offline=true\nupdate-notifier=false\n" });
  const reply = await scripted(repo, REFACTOR, "--scope", "src");
  expect(changesOn(repo, reply.branch)).toBe("M\tsrc/greet.sh");
  expect((await repo.json("loop prune")).removed).toEqual([reply.worktree]);
});
