import { expect, test } from "vitest";
import {
  CLI,
  explanation,
  freeze,
  IGNORE_LINES,
  manifest,
  parseReply,
  project,
  requireTool,
} from "../support/index.js";
import { testFile, vitestProject } from "../support/vitest.js";

/** Runs vise while a folder is closed to it. Root can read any folder until it drops its capabilities. */
async function whileClosed(repo, folder: string, command: string) {
  requireTool("bwrap", ["--dev-bind", "/", "/", "true"], "bubblewrap");
  const installed = "node_modules/vise/dist/bin/vise.cjs";
  const vise = [process.execPath, repo.exists(installed) ? installed : CLI, ...command.split(" "), "--json"];
  await repo.shell(`chmod 0 ${folder}`);
  const finished = await repo.spawn("bwrap", ["--dev-bind", "/", "/", "--cap-drop", "ALL", ...vise]).finished;
  await repo.shell(`chmod 755 ${folder}`);
  return parseReply(finished);
}

const FILES = { ".gitignore": `${IGNORE_LINES}data/\n`, "cases/a.txt": "a" };
const each = (glob: string) => manifest({ show: { run: "true", each: glob } });
const deps = (glob: string) => manifest({ show: { run: "true", deps: [glob] } });
const protect = (glob: string) => manifest({ show: "true" }, { vise: { protect: [glob] } });

/** No file of the closed folder is tracked, so git's status does not give it away. */
async function recordWith(toml: string, closed: string, prepare = "") {
  const repo = project({ ...FILES, "vise.toml": toml });
  repo.write({ [`${closed}/b.txt`]: "b" });
  await repo.shell(prepare);
  return whileClosed(repo, closed, "record --allow-dirty");
}

test.each([
  ["each", each("cases/**/*.txt"), "cases/more", "cases/more"],
  ["one level of each", each("cases/*/*.txt"), "cases/more", "cases/more"],
  ["braces", each("{cases/more,cases}/*.txt"), "cases/more", "cases/more"],
  ["a folder in deps", deps("cases"), "cases/more/deep", "cases/more/deep"],
  ["the very folder in deps", deps("more"), "more", "more"],
  ["protect", protect("**/*.txt"), "cases/more", "cases/more"],
  ["a search for ignored files", deps("data"), "data/more", "data/more", "echo c > data/c.txt"],
  ["a link to a folder", deps("cases"), "more", "cases/link", "ln -s ../more cases/link"],
  ["a link to a file", each("cases/*.txt"), "more", "cases/b.txt", "ln -s ../more/b.txt cases/b.txt"],
])("a folder that cannot be read is refused: %s", async (_, toml, closed, named, prepare?: string) => {
  const reply = await recordWith(toml, closed, prepare);
  expect([reply.exit, explanation(reply)]).toEqual([2, expect.stringContaining(`${named}, which cannot be read`)]);
});

test.each([
  ["the glob does not go that deep", each("cases/*"), "cases/more"],
  ["its name starts with a dot", deps("cases"), "cases/.cache"],
  ["git ignores it", protect("**/*.txt"), "data"],
  ["it holds packages", protect("**/*.txt"), "node_modules"],
  ["links lead nowhere", deps("cases"), "more", "ln -s gone cases/x; ln -s loop cases/loop"],
])("a folder that cannot be read is no matter if %s", async (_, toml, closed, prepare?: string) => {
  expect((await recordWith(toml, closed, prepare)).exit).toBe(0);
});

test("it stops a gate, also for entries of rules 1", async () => {
  const toml = manifest({ show: { run: "true", each: "cases/**", deps: ["cases"] } }, { vise: { protect: ["cases"] } });
  const repo = await freeze(project({ ...FILES, "vise.toml": toml }));
  repo.write({ "cases/more/b.txt": "b" });
  expect((await whileClosed(repo, "cases/more", "gate")).exit).toBe(2);
  repo.write({ "vise.lock": repo.read("vise.lock").replace(/^\s*"rules": 3,\n/gm, "") });
  expect((await whileClosed(repo, "cases/more", "gate")).exit).toBe(2);
});

test("probe.files refuses it too", async () => {
  const repo = vitestProject({ "cases/a.txt": "a", "a.test.js": testFile('probe.files("a", "cases/**", () => 1);') });
  repo.write({ "cases/more/b.txt": "b" });
  const reply = await whileClosed(repo, "cases/more", "record --allow-dirty");
  expect([reply.exit, explanation(reply)]).toEqual([2, expect.stringContaining("cases/more, which cannot be read")]);
});
