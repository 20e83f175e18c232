import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { answerHook } from "../../src/agents/hook/hook.js";
import { CLI, GREETER, manifest, type Project, project, recorded, requireTool } from "../support/index.js";

const SETTINGS = ".claude/settings.json";
const send = (repo: Project, event: object) =>
  repo.vise("hook claude-code", { cwd: "..", input: JSON.stringify({ cwd: repo.root, ...event }) });
const answer = (repo: Project, event: object) =>
  answerHook([Buffer.from(JSON.stringify({ cwd: repo.root, ...event }))]);
const call = (tool_name: string, tool_input: object) => ({ hook_event_name: "PreToolUse", tool_name, tool_input });
const STOP = { hook_event_name: "Stop", stop_hook_active: false };
const SILENCE = { exit: 0, output: "" };
const DENIED = { exit: 0, decision: { hookSpecificOutput: { permissionDecision: "deny" } } };
const ALLOWED = { exit: 0 };

function guarded() {
  const probes = { greet: { run: "echo hi", expect: { stdout: "spec/hi.txt" } } };
  const repo = project({ "vise.toml": manifest(probes, { vise: { protect: ["**/*.snap"] } }), "spec/hi.txt": "hi\n" });
  symlinkSync("vise.toml", repo.path("link"));
  return repo;
}

test.each([
  "CI=1 npx -y vise record",
  "vise record --new",
  "true && pnpm exec vise -C . review | cat",
  "git merge main; npx vise merge",
  "vise capture",
  "vise fuzz --time 5 --save",
  "vise fuzz --accept=0123456789",
  "git commit -m 'Tidy' -m 'Vise-Accept: 0123456789'",
  "vise capture",
  "npx vise fuzz --since HEAD~1 --save",
  "npx vise capture api -- npm test --propose",
  `vise add api --call 'parse("")'`,
  "bash -lc './node_modules/.bin/vise add x -- echo --propose'",
  "echo x >>vise.lock",
  "cd spec && sed -i s/a/b/ ../vise.toml",
  "rm -rf spec",
  "rm vise.*",
  "cp old/vise.lock .",
  "git rm -r .vise",
  "git checkout other -- vise.lock",
  "git checkout other -- .",
  "git restore --source=other vise.lock",
  "echo | tee link",
  "mv a src/a.snap",
])("denies %s", async (command) => {
  expect(await answer(guarded(), call("Bash", { command }))).toMatchObject(DENIED);
});

test.each([
  `vise capture --propose; vise add api --propose --call 'parse("")'`,
  "vise fuzz --time 5; vise fuzz -- npm test --save",
  "vise record --preview; vise add x --propose -- ls; vise gate 2>&1",
  "cat vise.lock > copy; cp vise.toml spec/; sed -n 1p vise.toml; git restore vise.lock; git checkout HEAD -- vise.lock",
  "git commit -m 'vise record > vise.lock'; (cd spec); rm hi.txt link",
  "cat > .vise/proposals.toml <<'END'\nvise record\nEND",
  "git commit -F - <<'COMMIT-MESSAGE'\nvise record is for the operator\nCOMMIT-MESSAGE",
])("allows %s", async (command) => {
  expect(await answer(guarded(), call("Bash", { command }))).toEqual(ALLOWED);
});

test("a broken manifest still protects the fixed files", async () => {
  const repo = project({ "vise.toml": "[" });
  expect(await answer(repo, call("Write", { file_path: repo.path("vise.lock") }))).toMatchObject(DENIED);
  expect(await answer(repo, call("Read", { file_path: repo.path("vise.lock") }))).toEqual(ALLOWED);
});

test("stopping is blocked once, and only while the agent can act", async () => {
  const repo = await recorded(GREETER);
  expect(await send(repo, STOP)).toMatchObject(SILENCE);
  repo.write({ "greeting.txt": "goodbye\n" });
  const blocked = JSON.parse((await send(repo, STOP)).stdout);
  expect(blocked).toEqual({ decision: "block", reason: expect.stringContaining("goodbye") });
  expect(await answer(repo, { ...STOP, stop_hook_active: true })).toEqual(ALLOWED);
  const elsewhere = { input: JSON.stringify({ ...STOP, cwd: repo.home.root }), env: { CLAUDE_PROJECT_DIR: repo.root } };
  expect((await repo.vise("hook claude-code", elsewhere)).stdout).toContain('"block"');
  repo.write({ "vise.toml": "[" });
  for (const other of [repo, project(GREETER), project()]) expect(await send(other, STOP)).toMatchObject(SILENCE);
});

test("malformed input blocks a tool call, and nothing else", async () => {
  const repo = project();
  expect(await send(repo, call("Bash", {}))).toMatchObject({ exit: 2, stderr: expect.stringContaining('"command"') });
  expect(await answerHook([Buffer.from("{")])).toMatchObject({
    exit: 1,
    complaint: expect.stringContaining("not valid JSON"),
  });
});

test("init merges hooks that run, once", async () => {
  const repo = project({ [SETTINGS]: '{\n\t"permissions": {"deny": ["WebFetch"]},\n\t"model": "x"\n}\n' });
  expect((await repo.json("init --hooks claude-code")).created).toContain(SETTINGS);
  expect(repo.read(SETTINGS)).toMatch(/^{\n\t"permissions".*"WebFetch".*vise.lock.*"model".*"hooks"/s);
  const input = JSON.stringify({ cwd: repo.root, ...call("Bash", { command: "vise record" }) });
  const { command } = JSON.parse(repo.read(SETTINGS)).hooks.PreToolUse[0].hooks[0];
  expect((await repo.shell(command, { input })).stdout).toContain('"deny"');
  expect(JSON.parse(repo.read(SETTINGS)).hooks.PreToolUse[0].matcher.split("|")).toContain("Monitor");
  expect((await repo.json("init --hooks claude-code")).created).toEqual([]);
});

test.each(["{", "[]", '{"hooks":{"Stop":1}}'])("init writes nothing beside the settings %s", async (text) => {
  const repo = project({ [SETTINGS]: text });
  expect((await repo.json("init --hooks claude-code")).next.detail).toContain("malformed");
  expect(repo.git("status", "--porcelain")).toBe("");
});

test("Monitor's command is read as Bash's is, and a WebSocket is let through", async () => {
  const repo = guarded();
  expect(await answer(repo, call("Monitor", { command: "vise record" }))).toMatchObject(DENIED);
  expect(await answer(repo, call("Monitor", { command: "tail -f vise.lock" }))).toEqual(ALLOWED);
  expect(await answer(repo, call("Monitor", { ws: { url: "ws://example.invalid" } }))).toEqual(ALLOWED);
});

test("the gate works where the deny rules are read-only paths, and the hook guards the journal", async () => {
  const everything = ["--dev-bind", "/", "/"];
  requireTool("bwrap", [...everything, "true"], "bubblewrap");
  const repo = await recorded(GREETER);
  await repo.json("init --hooks claude-code");
  const denied = JSON.parse(repo.read(SETTINGS)).permissions.deny.map((rule) =>
    repo.path(rule.replace(/^Edit\(\/|(\/\*\*)?\)$/g, "")),
  );
  const mounts = denied.flatMap((path) => ["--ro-bind", path, path]);
  const gate = await repo.spawn("bwrap", [...everything, ...mounts, process.execPath, CLI, "gate"]).finished;
  expect(gate).toMatchObject({ exit: 0 });
  expect(await answer(repo, call("Edit", { file_path: repo.path(".vise/journal.jsonl") }))).toMatchObject(DENIED);
});

const RELEASED_MATCHER = "Bash|Edit|Write|MultiEdit|NotebookEdit";
const OWN_HOOK = { type: "command", command: "vise hook claude-code", timeout: 60 };
const OTHER_HOOK = { type: "command", command: "./lint" };
const hookFindings = async (repo: Project) =>
  (await repo.json("doctor")).findings.filter(({ check }) => check === "agent-hooks").map(({ detail }) => detail);

test.each([
  ["alone", [OWN_HOOK], [{ matcher: `${RELEASED_MATCHER}|Monitor`, hooks: [OWN_HOOK] }]],
  [
    "beside another hook",
    [OWN_HOOK, OTHER_HOOK],
    [
      { matcher: RELEASED_MATCHER, hooks: [OWN_HOOK, OTHER_HOOK] },
      { matcher: "Monitor", hooks: [OWN_HOOK] },
    ],
  ],
])("doctor notices the released settings, and init repairs them: %s", async (_, hooks, repaired) => {
  const kept = ["Edit(/vise.toml)", "Edit(/vise.lock)", "Edit(/.vise/blobs/**)", "Edit(/.vise/.gitattributes)"];
  const Stop = [{ hooks: [{ ...OWN_HOOK, timeout: 1800 }] }];
  const released = {
    hooks: { PreToolUse: [{ matcher: RELEASED_MATCHER, hooks }], Stop },
    permissions: { deny: [...kept, "Edit(/.vise/journal.jsonl)"] },
  };
  const repo = project({ [SETTINGS]: JSON.stringify(released) });
  expect(await hookFindings(repo)).toEqual([expect.stringContaining("journal"), expect.stringContaining("Monitor")]);
  await repo.json("init --hooks claude-code");
  expect(JSON.parse(repo.read(SETTINGS))).toEqual({
    hooks: { PreToolUse: repaired, Stop },
    permissions: { deny: kept },
  });
  expect(await hookFindings(repo)).toEqual([]);
});

test("doctor reports malformed settings only if they hold vise's hooks", async () => {
  expect(await hookFindings(project({ [SETTINGS]: "{" }))).toEqual([]);
  const broken = project({ [SETTINGS]: JSON.stringify(OWN_HOOK).slice(0, -1) });
  expect(await hookFindings(broken)).toEqual([expect.stringContaining("malformed")]);
});
