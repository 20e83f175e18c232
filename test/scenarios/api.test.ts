import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { expectOutcome, GREETER, manifest, type Project, project, recorded, sha256 } from "../support/index.js";

const PACKAGE = fileURLToPath(new URL("../..", import.meta.url));

/** Runs a user's module, which finds the package in its node_modules and the project in `cwd`, and returns what it prints. */
async function script(repo: Project, body: string) {
  mkdirSync(repo.home.path("node_modules"));
  symlinkSync(PACKAGE, repo.home.path("node_modules/vise"));
  repo.home.write({
    "script.mjs": `import { gate, record, status } from "vise/api";
      const cwd = process.argv[2];
      console.log(JSON.stringify(await (async () => { ${body} })()));`,
  });
  const result = await repo.spawn(process.execPath, ["script.mjs", repo.root], { cwd: "../home" }).finished;
  expect(result).toMatchObject({ exit: 0, stderr: "" });
  return JSON.parse(result.stdout);
}

test("the API resolves to the replies that the CLI prints, and prints nothing itself", async () => {
  const repo = await recorded({ ...GREETER, "vise.toml": manifest({ greet: "cat greeting.txt", steady: "true" }) });
  repo.write({ "greeting.txt": "goodbye\n" });
  const [red, narrowed, situation] = await script(
    repo,
    `return [await gate({ cwd }), await gate({ cwd, probes: ["steady"] }), await status({ cwd })];`,
  );
  expect(situation).toEqual(await repo.json("status"));
  expectOutcome(red, "behavior", ["greet"]);
  expect(red).toEqual(await repo.json("gate"));
  expect(narrowed).toEqual(await repo.json("gate --probe steady"));
});

test("record takes its flags in camel case", async () => {
  const repo = project(GREETER);
  repo.write({ "greeting.txt": "uncommitted\n" });
  const replies = await script(
    repo,
    `const allowDirty = true;
    const replies = [await record({ cwd }), await record({ cwd, allowDirty }), await record({ cwd, allowDirty })];
    const { candidate } = await record({ cwd, preview: true });
    return [...replies, await record({ cwd, allowDirty, accept: candidate }), await record({ cwd, allowDirty, reviewed: true })];`,
  );
  expect(replies.map((reply: { exit: number }) => reply.exit)).toEqual([2, 0, 2, 0, 0]);
  expect(repo.lockfile().probes.greet.stdout).toBe(sha256("uncommitted\n"));
});

test("failures resolve, and do not throw", async () => {
  const [unrecorded, unknown, nowhere] = await script(
    project(GREETER),
    `return [await gate({ cwd }), await gate({ cwd, probes: ["absent"] }), await gate({ cwd: "." })];`,
  );
  expectOutcome(unrecorded, "record_first");
  expectOutcome(unknown, "fix_invocation");
  expect(nowhere).toMatchObject({ v: 1, cmd: "gate", exit: 2 });
});

test("two calls at once in one process take turns", async () => {
  const repo = await recorded({
    "vise.toml": manifest({ slow: 'echo start >> "$HOME/log"; sleep 0.1; echo end >> "$HOME/log"' }),
  });
  repo.home.remove("log");
  expect(await script(repo, "return Promise.all([gate({ cwd }), gate({ cwd })]);")).toMatchObject([
    { exit: 0 },
    { exit: 0 },
  ]);
  expect(repo.home.lines("log")).toEqual(["start", "end", "start", "end"]);
});

test("the published schema describes the manifest's keys", () => {
  const { properties } = JSON.parse(readFileSync(`${PACKAGE}/dist/vise.schema.json`, "utf8"));
  expect(Object.keys(properties)).toEqual(expect.arrayContaining(["vise", "stubs", "env", "setup", "probe", "metric"]));
  expect(Object.keys(properties.probe.items.properties)).toEqual(
    expect.arrayContaining(["id", "run", "timeout", "deps", "files", "env", "each", "stdin", "serial"]),
  );
  expect(properties.probe.items.additionalProperties).toBe(false);
});
