import { delimiter } from "node:path";
import { expect, test } from "vitest";
import { Folder, manifest, project, recorded } from "../../support/index.js";
import { changesOn, greeter, greeterInSubfolder, loop, REFACTOR, scripted, unrecorded } from "../support.js";

test("in a subfolder, an agent may gate and commit, a check may gate too, and the goal is only text", async () => {
  const repo = await greeterInSubfolder();
  repo.write({ "app/new.test.sh": "! grep -q name= src/greet.sh\n", "unrelated.txt": "" });
  const outcome = "--$(touch ~/ran) `touch ~/ran`; ..lock @{\u001b[2J\n::error::x";
  const agent = `cat > ~/prompt; ${REFACTOR}; vise gate && git switch -qc own && git commit -qam one`;
  const flags = ["--scope", "./src/", "--contract", "new.test.sh", "--verify", "sh new.test.sh && vise gate"];
  const reply = await loop(repo, ["-C", "app", "--agent-cmd", agent, ...flags], { outcome });
  expect(reply).toMatchObject({ passed: true, warnings: [], branch: expect.stringMatching(/^vise\/[a-z0-9-]+\/\w+$/) });
  expect(changesOn(repo, reply.branch)).toBe("A\tapp/new.test.sh\nM\tapp/src/greet.sh");
  expect(repo.git("log", "--format=%s", `HEAD..${reply.branch}`)).toMatch(/^--\$\(touch[^\n]*$/);
  expect([repo.home.read("prompt"), repo.home.exists("ran")]).toEqual([expect.stringContaining(outcome), false]);
  expect(repo.git("log", "-1", reply.branch) + (await repo.vise("-C app loop status")).output).not.toContain("\u001b");
});

test("a flake that a check meets ends the run, although the next gate would be green", async () => {
  const repo = await greeter({ "vise.toml": manifest({ greet: "sh src/greet.sh Ada; ! rm ~/noise 2>/dev/null" }) });
  const reply = await scripted(repo, `touch ~/noise; ${REFACTOR}`, "--no-baseline", "--verify", "vise gate || true");
  expect(reply).toMatchObject({ state: "void", attempts: 1, reason: expect.stringContaining("flaky probe (greet)") });
  expect(new Folder(reply.worktree).lines(".vise/journal.jsonl").map((line) => JSON.parse(line).flaky)).toEqual([
    ["greet"],
  ]);
});

test("what a check leaves behind is not committed, and what it rewrites is checked again", async () => {
  const repo = await unrecorded();
  const check = "echo >> ~/rounds; date > build.log; tr -d '#' < src/greet.sh > ~/tidy; cat ~/tidy > src/greet.sh";
  const reply = await scripted(repo, "echo '#true' >> src/greet.sh", "--verify", check, "--scope", "src");
  expect(reply).toMatchObject({ passed: true, attempts: 1 });
  expect(changesOn(repo, reply.branch)).toBe("M\tsrc/greet.sh");
  expect(repo.git("show", `${reply.branch}:src/greet.sh`)).toMatch(/\ntrue$/);
  expect(repo.home.read("rounds")).toHaveLength(3);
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

  const agent =
    'echo "module.exports = $((41 + VISE_ATTEMPT));" > packages/answer/index.js; cp .env ~/seen; echo $PATH > ~/path';
  const env = { PATH: [repo.path("node_modules/.bin"), repo.env.PATH].join(delimiter) };
  const reply = await loop(repo, ["--agent-cmd", agent, "--link", ".env", "--no-baseline"], { env });
  expect(reply).toMatchObject({ passed: true, gate: { commands: ["npm run test"], source: "detected" } });
  expect(reply.timeline.map(({ verdict }) => verdict)).toEqual(["fail", "pass"]);
  expect(repo.home.read("seen")).toBe("linked");
  expect(repo.home.read("path")).not.toContain(repo.root);
  expect(repo.read("node_modules/answer/index.js")).toBe("module.exports = 42;\n");
});

test("--min-coverage fails an attempt whose lines no probe runs, and the JSON counts them", async () => {
  const repo = await recorded({ "vise.toml": manifest({ main: "node main.js" }), "main.js": "console.log(1);\n" });
  const agent = `echo 'console.log(2 - 1);' > main.js
    grep -q 'not executed: main.js:2' || echo 'function idle() {}' >> main.js`;
  const reply = await scripted(repo, agent, "--min-coverage", "100", "--no-baseline");
  expect(reply).toMatchObject({
    passed: true,
    gate: { commands: ["vise gate", "vise coverage --fail-under 100"] },
    coverage: { executed: 1, load_only: 0, not_executed: 0, percent: 100, unmeasured: [] },
    timeline: [{ verdict: "fail", errors: expect.stringContaining("1/2 changed lines") }, { verdict: "pass" }],
  });
  expect(changesOn(repo, reply.branch)).toBe("M\tmain.js");
});

test("a commit that fails is not a pass", async () => {
  const repo = await unrecorded();
  repo.git("config", "commit.gpgSign", "true");
  repo.git("config", "gpg.program", "false");
  const reply = await scripted(repo, REFACTOR, "--no-baseline", "--verify", "true");
  expect(reply).toMatchObject({ exit: 1, passed: false, reason: expect.stringContaining("could not be committed") });
});

test("with other tools, the loop passes a match and does not retry a mismatch", async () => {
  const env = { fingerprint: ['cat "$HOME/version" 2>/dev/null || echo v20'], on_mismatch: "replay" };
  const repo = await greeter({ "vise.toml": manifest({ greet: "sh src/greet.sh Ada" }, { env }) });
  repo.home.write({ version: "v22" });
  expect(await scripted(repo, REFACTOR)).toMatchObject({ passed: true });
  const reply = await scripted(repo, "echo 'echo more' >> src/greet.sh", "--force");
  expect(reply, JSON.stringify(reply)).toMatchObject({
    passed: false,
    attempts: 1,
    reason: expect.stringMatching(/v20.*v22/),
  });
});
