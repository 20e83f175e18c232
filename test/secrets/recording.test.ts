import { expect, test } from "vitest";
import { expectOutcome, explanation, freeze, IGNORE_LINES, manifest, type Project, project } from "../support/index.js";
import { vitestProject } from "../support/vitest.js";

const KEY = "madeup_9f3a7c1e5b2d8e4f";
const DOTENV = { ".env": `NODE_ENV=development\nAPI_KEY=${KEY}\n` };
const LIBRARY = {
  ".gitignore": `${IGNORE_LINES}.env\nnode_modules\n`,
  "package.json": '{ "name": "shop", "type": "module", "exports": "./lib.js" }',
  "lib.js": `import { readFileSync } from "node:fs";
    const key = () => readFileSync(new URL(".env", import.meta.url), "utf8").split("API_KEY=")[1].trim();
    export const header = () => "Bearer " + key();
    export const label = (name) => "Hello " + name;`,
};
const CALLS = { "api.calls.js": 'import { header, label } from "./lib.js";\nlabel("a");\n' };
const LEAKING = LIBRARY["lib.js"].replace('"Hello " + name', "header()");

function library(files: Record<string, string>): Project {
  const repo = project({ ...LIBRARY, ...files });
  repo.write(DOTENV);
  return repo;
}

function expectRefused(repo: Project, reply, ids: string[]): void {
  expectOutcome(reply, "fix_probe", ids);
  expect(explanation(reply)).toMatch(/API_KEY in \.env.*made-up value/);
  expect(JSON.stringify(reply)).not.toContain(KEY);
  expect(repo.git("status", "--porcelain")).toBe("");
}

test("record refuses a secret in any part of a baseline", async () => {
  const key = "$(sed -n s/API_KEY=//p .env)";
  const probes = {
    stdout: "cat .env",
    encoded: `printf me:${key} | base64 >&2`,
    content: 'cp .env "$VISE_OUT/copy"',
    name: `touch "$VISE_OUT/${key}"`,
    api: { calls: "api.calls.js" },
    ordinary: "grep NODE_ENV .env",
    scrubbed: { run: "cat .env", scrub: [{ pattern: "madeup_\\w+", with: "KEY" }] },
  };
  const toml = manifest(probes, { env: { fingerprint: ["cat .env"] } });
  const repo = library({ "vise.toml": toml, "api.calls.js": `${CALLS["api.calls.js"]}header();\n` });
  expectRefused(repo, await repo.json("record"), [
    "stdout",
    "encoded",
    "content",
    "name",
    "api:header()",
    "fingerprint",
  ]);
});

test("record --at refuses a secret that the old code prints", async () => {
  const repo = await freeze(project({ "vise.toml": manifest({ a: "true" }) }));
  repo.home.write({ ".npmrc": `_authToken=${KEY}\n` });
  repo.commit({ "vise.toml": manifest({ a: "true", b: 'cat "$HOME/.npmrc"' }) });
  expectOutcome(await repo.json("record --new --at HEAD~"), "fix_probe", ["b"]);
});

test("add writes no probe whose text or result holds a secret", async () => {
  const repo = library({ "vise.toml": manifest({}) });
  expectRefused(repo, await repo.json(["add", "a", `: ${KEY}`, "--propose"]), ["@secret"]);
  expectRefused(repo, await repo.json(["add", "a", "cat .env"]), ["a"]);
  expectRefused(repo, await repo.json(["add", "a", "--call", `label("${KEY}")`]), ["@secret"]);
  expectRefused(repo, await repo.json(["add", "a", "--call", "header()"]), ["a:header()"]);
});

test("a red gate masks the secret in its reply and its reports", async () => {
  const label = `node -e 'import("./lib.js").then((lib) => console.log(lib.label("a")))'`;
  const probes = {
    label,
    crash: "grep -q Hello lib.js || { cat .env >&2; exit 127; }",
    api: { calls: "api.calls.js" },
  };
  const repo = await freeze(library({ "vise.toml": manifest(probes), ...CALLS }));
  repo.write({ "lib.js": LEAKING });
  for (const name of ["report.md", "report.html"]) {
    const reply = await repo.json(["verify", "--report", repo.home.path(name)]);
    expectOutcome(reply, "fix_probe", ["label", "crash", 'api:label("a")']);
    for (const failure of Object.values(reply.failures)) expect(JSON.stringify(failure)).toContain("<API_KEY>");
    expect(repo.home.read(name)).toContain("API_KEY");
    expect(JSON.stringify(reply) + repo.home.read(name)).not.toContain("9f3a7c1e");
  }
});

test("a probe() block is masked in JUnit's report, and is not recorded", async () => {
  const repo = vitestProject({
    ...LIBRARY,
    "vise.toml": manifest({}, { vitest: {} }),
    "a.test.js":
      'import { probe } from "vise";\nimport { label } from "./lib.js";\nprobe("label", () => label("a"));\n',
  });
  repo.write(DOTENV);
  await freeze(repo);
  repo.commit({ "lib.js": LEAKING });
  const junit = repo.home.path("junit.xml");
  const { exit, output } = await repo.vitest([
    "run",
    "--reporter=vise",
    "--reporter=junit",
    `--outputFile.junit=${junit}`,
  ]);
  expect([exit, repo.home.read("junit.xml")]).toEqual([1, expect.stringContaining("API_KEY")]);
  expect(output + repo.home.read("junit.xml")).not.toContain(KEY);
  expectRefused(repo, await repo.json("record --i-reviewed-the-diff"), ["a.test.js > label"]);
});
