import { expect, test } from "vitest";
import { expectOutcome, manifest, project, recorded } from "../support/index.js";

const LIBRARY = {
  "package.json": '{ "name": "words", "type": "module", "main": "index.js" }',
  "index.js": `
    import { rmSync } from "node:fs";
    export const parse = (text) => text.split(" ");
    export const count = (text) => parse(text).length;
    export const remove = (path) => rmSync(path);
    export const pid = () => process.pid;`,
};
const WITH_CALLS = {
  ...LIBRARY,
  "vise.toml": manifest({ api: { calls: "probes/api.calls.js" }, hello: "echo hello" }),
  "probes/api.calls.js": 'import { parse } from "words";\nconst two = "a b";\nparse(two)',
};

test("a proposed call is tried with the probe's helpers, touches no file of the operator's, and can be accepted", async () => {
  const repo = await recorded(WITH_CALLS);
  const reply = await repo.json(["add", "api", "--propose", "--call", "count(two)"]);
  expect(reply).toMatchObject({ file: "probes/api.proposed.calls.js", results: { "api:count(two)": "2\n" } });
  await repo.json(["add", "api", "--propose", "--call", 'count("")']);
  expect(repo.git("diff", "--name-only")).toBe("");
  expect(await repo.json("status")).toMatchObject({ pending_proposals: 1 });
  expect(await repo.json("gate")).toMatchObject({ exit: 0, counts: { pass: 2 } });

  repo.write({ "probes/api.calls.js": `${repo.read("probes/api.calls.js")}\n${repo.read(reply.file)}` });
  expect(await repo.json("record --new")).toMatchObject({ exit: 0 });
  repo.replace("index.js", ".length", ".length + 1");
  expectOutcome(await repo.json("gate"), "behavior", ['api:count("")', "api:count(two)"]);
});

test("a call declares its probe and its import, and later ones join it", async () => {
  const repo = project({ ...LIBRARY, "vise.toml": manifest({}) });
  expect((await repo.json(["add", "api", "--call", 'parse("")'])).next.detail).toMatch(/`vise record`$/);
  repo.commit();
  expect(await repo.json("record")).toMatchObject({ exit: 0 });
  const { stdout } = await repo.vise(["add", "api", "--call", '["a"].map(parse)']);
  expect(stdout).toContain("`vise record --new`");
  expect(repo.read("probes/api.calls.js")).toBe('import { parse } from "words";\nparse("");\n;["a"].map(parse);\n');
});

test.each([
  ["api", "parse(two)", /is there already/],
  ["api", "parse(", /--call does not parse/],
  ["api", "const three = 3", /holds no call/],
  ["api", 'prase("")', /prase is not defined/],
  ["api", 'import { gone } from "words"; gone()', /does not export gone/],
  ["api", 'remove("index.js")', /tried to write index.js/],
  ["api", "pid()", /two different results/],
  ["hello", 'parse("")', /is no calls file/],
])("add %s --call %s is refused, and writes nothing", async (id, call, cause) => {
  const repo = await recorded(WITH_CALLS);
  const { exit, stderr } = await repo.vise(["add", id, "--call", call]);
  expect({ exit, stderr }).toEqual({ exit: 2, stderr: expect.stringMatching(cause) });
  expect(repo.git("status", "--porcelain")).toBe("");
});
