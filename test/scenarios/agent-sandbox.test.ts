import { describe, expect, test } from "vitest";
import { agentSandbox } from "../support/agent-sandbox.js";
import {
  expectOutcome,
  explanation,
  GREETER,
  IGNORE_LINES,
  manifest,
  Project,
  project,
  recorded,
} from "../support/index.js";
import { recordedOnce, testFile } from "../support/vitest.js";

const BASELINE = ["vise.toml", "vise.lock", ".vise/blobs"];
const SANDBOXES = [
  { agent: "Claude Code", readOnly: [...BASELINE, ".mcp.json"] },
  { agent: "Codex", sockets: false },
];

const LIBRARY = {
  "package.json": '{ "name": "shop", "type": "module", "exports": "./index.js" }',
  "index.js": "export const shipping = (total) => (total > 4999 ? 0 : 490);\n",
  "cli.js": 'import { shipping } from "shop";\nconsole.log(shipping(20));\n',
  "probes/api.calls.js": 'import { shipping } from "shop";\n\nshipping(20);\n',
  "vise.toml": `${manifest({ cli: "node cli.js" })}\n[[probe]]\nid = "api"\ncalls = "probes/api.calls.js"\n`,
};
const FUZZ = "fuzz --seed 1 --runs 1500 --since HEAD";

const withBlocks = recordedOnce({
  "index.js": LIBRARY["index.js"],
  "shop.test.js": testFile('import { shipping } from "./index.js";\nprobe("shipping", () => shipping(20));'),
});

async function expectAllToWork(repo, limits) {
  const vise = agentSandbox(repo, limits);
  expectOutcome(await vise("gate"), "green");

  repo.replace("index.js", "> 4999", ">= 4999");
  repo.write({ "new.js": "never();\n" });
  const coverage = await vise("coverage --since HEAD");
  expect(coverage.files, explanation(coverage)).toMatchObject({
    "index.js": { executed: [1] },
    "new.js": { not_executed: [1] },
  });
  const fuzzed = await vise(FUZZ);
  expect(fuzzed.differences, explanation(fuzzed)).toMatchObject([{ input: "shipping(4999)" }]);

  repo.replace("index.js", "490", "590");
  expectOutcome(
    await vise("gate"),
    "behavior",
    ["api", "cli"].map((id) => expect.stringContaining(id)),
  );
}

describe.for(SANDBOXES)("in a sandbox like that of $agent", (limits) => {
  test("gate, coverage and fuzz judge a change", async () => {
    await expectAllToWork(await recorded(LIBRARY), limits);
  });

  test("capture proposes calls, and takes examples from the tests", async () => {
    const repo = await recorded({
      "vise.toml": manifest({ idle: "echo idle" }),
      "package.json":
        '{ "name": "shop", "type": "module", "exports": "./index.js", "scripts": { "test": "node test.js" } }',
      // No search guesses this coupon.
      "index.js": 'export const price = (coupon) => (btoa(coupon) === "U1BSSU5HLTI0" ? 0 : 490);\n',
      "test.js": 'import { price } from "./index.js";\nprice("SPRING-24");\n',
    });
    const reply = await agentSandbox(repo, limits)("capture --propose --runs 500");
    expect(reply, explanation(reply)).toMatchObject({ exit: 0, uncalled: [] });
    expect(repo.read(reply.file)).toContain('price("SPRING-24");');
    expect(repo.read(".vise/proposals.toml")).toContain(reply.file);
  });

  test("probe() blocks are judged and measured", async () => {
    const repo = await withBlocks();
    const vise = agentSandbox(repo, limits);
    repo.replace("index.js", "> 4999", ">= 4999");
    const coverage = await vise("coverage --since HEAD");
    expect(coverage.files, explanation(coverage)).toMatchObject({ "index.js": { executed: [1] } });
    expectOutcome(await vise("gate"), "green");
    repo.replace("index.js", "490", "590");
    expect(await vise("gate")).toMatchObject({ exit: 1, classes: ["behavior"] });
  });
});

test("files that the sandbox covers with /dev/null are not changes", async () => {
  const repo = await recorded({ ...LIBRARY, ".env.example": "KEY=\n" });
  repo.replace("index.js", "> 4999", ">= 4999");
  const vise = agentSandbox(repo, { readOnly: [".bashrc", ".gitmodules"], hidden: [".env.example"] });
  const reply = await vise("coverage --since HEAD");
  expect(Object.keys(reply.files ?? {}), explanation(reply)).toEqual(["index.js"]);
  expect(JSON.stringify(reply)).not.toMatch(/bashrc|\.env/);
  expect((await vise(FUZZ)).differences).toMatchObject([{ input: "shipping(4999)" }]);
});

test("a linked worktree works, with its repository out of reach for writing", async () => {
  const linked = new Project("linked");
  (await recorded(LIBRARY)).git("worktree", "add", "--quiet", "--detach", linked.root);
  await expectAllToWork(linked, { readOnly: BASELINE });
});

describe("what cannot work names the sandbox", () => {
  const refusal = (detail) => ({ exit: 2, next: { detail: expect.stringMatching(detail) } });

  test.for(["exists", "is missing"])("a denied journal that %s", async (state) => {
    const repo = await recorded(GREETER);
    if (state === "is missing") repo.remove(".vise/journal.jsonl");
    const vise = agentSandbox(repo, { readOnly: [...BASELINE, ".vise/journal.jsonl"] });
    expect(await vise("gate")).toMatchObject(refusal(/sandbox.*vise init --hooks/));
  });

  test("recording over a read-only baseline, which stays whole", async () => {
    const repo = await recorded(GREETER);
    const before = repo.baseline();
    repo.commit({ "greeting.txt": "goodbye\n" });
    for (const readOnly of [BASELINE, ["vise.lock"]]) {
      const reply = await agentSandbox(repo, { readOnly })("record --i-reviewed-the-diff");
      expect(reply).toMatchObject(refusal(/outside the sandbox/));
      expect(repo.baseline()).toMatchObject(before);
    }
  });

  test("a service, where listening is denied; a private network is enough", async () => {
    const service = { id: "api", run: "sleep 600", ready: "true" };
    const repo = await recorded({
      "vise.toml": manifest({ a: { run: "echo a", service: "api" } }, { service: [service] }),
    });
    expectOutcome(await agentSandbox(repo)("gate"), "green");
    const reply = await agentSandbox(repo, { sockets: false })("gate");
    expect(reply).toMatchObject(refusal(/service api.*sandbox forbids listening.*EPERM.*network_access/));
  });

  test("fuzzing commands, until --no-sandbox is passed", async () => {
    const tool = { run: "sh tool.sh", each_line: "cases.txt" };
    const repo = project({ "vise.toml": manifest({ tool }), "cases.txt": "pay 5", "tool.sh": "echo a" });
    repo.write({ "tool.sh": "echo b" });
    const vise = agentSandbox(repo);
    expect(await vise("fuzz --runs 4")).toMatchObject(refusal(/agent's sandbox.*--no-sandbox/));
    expect(await vise("fuzz --runs 4 --no-sandbox")).toMatchObject({ verdict: "red" });
  });

  test("an old side that needs an install", async () => {
    const depending = (file) => JSON.stringify({ ...JSON.parse(LIBRARY["package.json"]), dependencies: file });
    const repo = project({
      ...LIBRARY,
      ".gitignore": `${IGNORE_LINES}node_modules/\n`,
      "package.json": depending({ tax: "file:tax.tgz" }),
      "package/package.json": '{ "name": "tax", "version": "1.0.0" }',
    });
    await repo.shell("tar czf tax.tgz package");
    repo.commit();
    repo.write({ "package.json": depending({}) });
    expect(await agentSandbox(repo)(FUZZ)).toMatchObject(refusal(/does not install.*outside the sandbox/));
  });

  test("--isolate", async () => {
    expect(await agentSandbox(await recorded(GREETER))("gate --isolate")).toMatchObject(refusal(/agent's sandbox/));
  });
});
