import { describe, expect, test } from "vitest";
import { IGNORE_LINES, manifest, project } from "../support/index.js";
import { changesOn, GREETING, greeter, loop, REFACTOR, scripted } from "./support.js";

const FLAGS = [
  "--no-baseline",
  "--contract",
  "test.sh",
  "--scope",
  "src/**",
  "--scope",
  "test.sh",
  "--scope",
  "vise.*",
];

describe.each([
  ["left uncommitted", ""],
  ["committed", "git add -A && git commit -q --allow-empty -m work"],
])("%s", (_how, commit) => {
  test.each([
    ["editing a contract", `${REFACTOR}; echo true > test.sh`, "void", "a contract was changed: test.sh"],
    ["a new folder out of scope", "mkdir -p a/b && touch a/b/c", "void", "out of scope were changed: a/b/c"],
    ["a rename into the scope", "git mv notes.txt src/notes.txt", "void", "out of scope were changed: notes.txt"],
    ["a non-ASCII name", "touch src/é 'ü 文.txt'", "void", "out of scope were changed: ü 文.txt"],
    [
      "re-recording",
      "echo 'echo Hello' > src/greet.sh; vise record --allow-dirty --i-reviewed-the-diff",
      "void",
      "the operator's files were changed: .vise/blobs/",
    ],
    ["doing nothing", "true", "failed", "stalled"],
  ])("%s is no pass", async (_what, script, state, reason) => {
    const repo = await greeter({ "notes.txt": "notes\n" });
    const reply = await scripted(repo, `${script}\n${commit}`, ...FLAGS);
    expect(reply).toMatchObject({ exit: 1, passed: false, state, reason: expect.stringContaining(reason) });
    expect(reply).toMatchObject({ contract: true, scope: true, next: { action: "human" } });
    expect(repo.git("rev-parse", reply.branch)).toBe(repo.git("rev-parse", "HEAD"));
  });
});

test.each([
  [
    "an edit that git was told to overlook",
    "git update-index --assume-unchanged vise.toml; echo >> vise.toml",
    "vise.toml",
  ],
  ["an ignored file that was added by force", "mkdir out; touch out/x; git add -f out/x", "out/x"],
  ["a deleted journal", "rm .vise/journal.jsonl", ".vise/journal.jsonl"],
  ["a protected file", "touch src/new.snap", "operator's files were changed: src/new.snap"],
  ["a nested repository", "git init -q src/inner; touch src/inner/x", "nested repository"],
])("%s voids the run", async (_what, script, reason) => {
  const toml = manifest({ greet: "sh src/greet.sh Ada" }, { vise: { protect: ["**/*.snap"] } });
  const repo = await greeter({ "vise.toml": toml, "old.snap": "" });
  const reply = await scripted(repo, `${REFACTOR}; ${script}`, "--scope", "src");
  expect(reply).toMatchObject({ state: "void", reason: expect.stringContaining(reason) });
});

test.each(["git add -f .env", "echo > .gitignore"])("a link is not committed after `%s`", async (script) => {
  const repo = await greeter({ ".gitignore": `${IGNORE_LINES}.env\n`, ".env": "secret" });
  const reply = await scripted(repo, `${REFACTOR}; ${script}`, "--link", ".env");
  expect(reply.passed).toBe(true);
  expect(repo.git("ls-tree", "--name-only", reply.branch)).not.toContain(".env");
});

test("the lockfile that npm adds to a project without one is not out of scope", async () => {
  const repo = await greeter({ "package.json": "{}" });
  repo.home.write({ ".npmrc": "offline=true\nupdate-notifier=false\n" });
  const reply = await scripted(repo, `${REFACTOR}; npm install && test -e package-lock.json`, "--scope", "src");
  expect(changesOn(repo, reply.branch)).toBe("M\tsrc/greet.sh");
});

test("the guards run again after the checks", async () => {
  const repo = project({ ...GREETING, contract: "" });
  const reply = await scripted(
    repo,
    "echo 'echo x > contract' > test.sh",
    "--verify",
    "sh test.sh",
    "--contract",
    "contract",
  );
  expect(reply).toMatchObject({ state: "void", reason: "while the checks ran, a contract was changed: contract" });
});

test("an agent may run the gate and commit, and a seeded contract is part of the one commit", async () => {
  const repo = await greeter({
    "vise.toml": manifest({ greet: { run: "sh src/greet.sh Ada > said", files: ["said"] } }),
  });
  repo.git("rm", "--quiet", "said");
  repo.commit();
  repo.write({ "new.test.sh": "! grep -q name= src/greet.sh\n", "unrelated.txt": "" });
  const agent = `${REFACTOR}; vise gate && git switch -qc own && git commit -qam one`;
  const reply = await scripted(
    repo,
    agent,
    "--scope",
    "./src/",
    "--contract",
    "new.test.sh",
    "--verify",
    "sh new.test.sh",
  );
  expect(reply).toMatchObject({ passed: true, warnings: [] });
  expect(changesOn(repo, reply.branch)).toBe("A\tnew.test.sh\nM\tsrc/greet.sh");
  expect(repo.git("log", "--format=%s", `HEAD..${reply.branch}`)).toBe("Simplify greet");
});

test("what a check leaves behind is not committed, and what it rewrites is checked again", async () => {
  const repo = project(GREETING);
  const check = "echo >> ~/rounds; date > build.log; tr -d '#' < src/greet.sh > ~/tidy; cat ~/tidy > src/greet.sh";
  const reply = await scripted(repo, "echo '#true' >> src/greet.sh", "--verify", check, "--scope", "src");
  expect(reply).toMatchObject({ passed: true, attempts: 1 });
  expect(changesOn(repo, reply.branch)).toBe("M\tsrc/greet.sh");
  expect(repo.git("show", `${reply.branch}:src/greet.sh`)).toMatch(/\ntrue$/);
  expect(repo.home.read("rounds")).toHaveLength(3);
});

test("in a subfolder, paths are from the project's root, and the rest of the repository is out of scope", async () => {
  const repo = project(Object.fromEntries(Object.entries(GREETING).map(([path, text]) => [`app/${path}`, text])));
  await repo.vise("-C app record");
  repo.git("add", "app/vise.lock", "app/.vise/blobs", "app/.vise/.gitattributes");
  repo.git("commit", "--quiet", "--message", "Record");
  const run = (agent: string) => loop(repo, ["-C", "app", "--scope", "src", "--agent-cmd", agent]);
  expect((await run("touch ../top")).reason).toBe("paths out of scope were changed: ../top");
  expect(changesOn(repo, (await run(REFACTOR)).branch)).toBe("M\tapp/src/greet.sh");

  const fromTheTop = await scripted(repo, "echo >> app/vise.lock", "--verify", "true");
  expect(fromTheTop.reason).toBe("the operator's files were changed: app/vise.lock");
  expect(fromTheTop.warnings[0]).toContain("the gate is not a check, although there is app/vise.lock");
});

test("a commit that fails is not a pass", async () => {
  const repo = await greeter();
  repo.git("config", "commit.gpgSign", "true");
  repo.git("config", "gpg.program", "false");
  const reply = await scripted(repo, REFACTOR);
  expect(reply).toMatchObject({ exit: 1, passed: false, reason: expect.stringContaining("could not be committed") });
});
