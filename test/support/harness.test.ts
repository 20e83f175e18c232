import { expect, test } from "vitest";
import { isAlive, parseReply, pathWith, project, until } from "./index.js";

test("a project is a clean repository that inherits nothing but PATH", async () => {
  const repo = project({ "bin/tool": "#!/bin/sh\nenv\n" });
  expect(repo.git("status", "--porcelain")).toBe("");
  const { stdout } = await repo.shell("bin/tool");
  expect(stdout).toContain(`HOME=${repo.home.root}\n`);
  expect(stdout).not.toMatch(/VITEST|NODE_EXTRA_CA_CERTS|COLOR/);
  expect(repo.clone().snapshot("bin")).toEqual({ "bin/tool": "#!/bin/sh\nenv\n" });
});

test("a process is alive until it is killed", async () => {
  const sleeper = project().spawn("sh", ["-c", "echo up >&2; exec sleep 99"]);
  await until(() => sleeper.stderrSoFar() === "up\n");
  expect(isAlive(sleeper.pid)).toBe(true);
  sleeper.signal("SIGKILL");
  expect((await sleeper.finished).signal).toBe("SIGKILL");
  expect(isAlive(sleeper.pid)).toBe(false);
});

test("a private PATH hides every other program", async () => {
  const { stdout } = await project().shell("command -v git; command -v cat", { env: { PATH: pathWith("sh", "cat") } });
  expect(stdout).toMatch(/^\S+\/cat\n$/);
});

test("the envelope check refuses a second object, a missing newline and another exit", () => {
  const reply = JSON.stringify({ v: 1, cmd: "gate", exit: 0, next: { action: "proceed", detail: "Go on." } });
  const parse = (stdout: string, exit = 0) =>
    parseReply({ exit, signal: undefined, stdout, stderr: "", output: stdout });
  expect(parse(`${reply}\n`).cmd).toBe("gate");
  expect(() => parse(`${reply}\n${reply}\n`)).toThrow();
  expect(() => parse(reply)).toThrow();
  expect(() => parse(`${reply}\n`, 1)).toThrow();
});
