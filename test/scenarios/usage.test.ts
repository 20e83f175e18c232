import { expect, test } from "vitest";
import { version } from "../../package.json";
import { expectOutcome, GREETER, Project, project, recorded, STACK_TRACE } from "../support/index.js";

const COMMANDS = ["init", "record", "gate", "verify", "run", "status", "doctor", "version", "help"];

test("version needs no repository", async () => {
  const nowhere = new Project();
  expect(await nowhere.json("version")).toMatchObject({ cmd: "version", exit: 0, version });
  expect(await nowhere.vise("version")).toMatchObject({ exit: 0, stdout: expect.stringContaining(version) });
});

test("help lists every command, and explains one without running it", async () => {
  const nowhere = new Project();
  const reply = await nowhere.json("help");
  const text = await nowhere.vise("--help");
  expect([reply.cmd, reply.exit, text.exit]).toEqual(["help", 0, 0]);
  expect(Object.keys(reply.global_options).join()).toContain("--json");
  for (const command of COMMANDS) {
    expect(reply.commands[command]).toEqual({
      summary: expect.stringMatching(/\w/),
      usage: expect.stringContaining(command),
    });
    expect(text.stdout).toContain(command);
  }
  expect(await nowhere.json("record --help")).toMatchObject({
    cmd: "help",
    exit: 0,
    command: "record",
    usage: expect.stringContaining("--preview"),
  });
});

test.each([
  { args: "frobnicate", cmd: "vise", cause: "frobnicate" },
  { args: "gate --quite", cmd: "gate", cause: "--quite" },
  { args: "gate --jobs 0", cmd: "gate", cause: "--jobs" },
  // There is no baseline either: the wrong command line is found first.
  { args: "verify --probe absent", cmd: "verify", cause: "absent" },
  { args: "record --preview --i-reviewed-the-diff", cmd: "record", cause: "--preview" },
  { args: "run absent", cmd: "run", cause: "absent" },
])("`vise $args` is a usage error", async ({ args, cmd, cause }) => {
  const repo = project(GREETER);
  const reply = await repo.json(args);
  expectOutcome(reply, "fix_invocation");
  expect(reply.cmd).toBe(cmd);
  expect(Object.values(reply.failures)).toMatchObject([
    { class: "harness", usage: true, detail: expect.stringMatching(cause) },
  ]);
  expect(Object.keys(reply.failures)).toEqual([cmd]);
  expect(repo.exists("vise.lock")).toBe(false);
});

test("a usage error in text gives the cause and what to do", async () => {
  const { exit, output } = await project(GREETER).vise("gate --quite");
  expect(exit).toBe(2);
  expect(output).toContain("--quite");
  expect(output).toMatch(/--quiet|help/);
  expect(output).not.toMatch(STACK_TRACE);
});

test("piped output is plain unless FORCE_COLOR asks", async () => {
  const repo = await recorded(GREETER);
  expect((await repo.vise("gate", { env: { FORCE_COLOR: "1" } })).stdout).toContain("\x1b[");
  expect((await repo.vise("gate", { env: { FORCE_COLOR: "0", TERM: "xterm-256color" } })).output).not.toContain("\x1b");
  expectOutcome(await repo.json("gate", { env: { FORCE_COLOR: "1" } }), "green");
});
