import { cpSync } from "node:fs";
import { expect, inject, test } from "vitest";
import { expectOutcome, freeze, manifest } from "../support/index.js";
import { expectVerdict, recordedOnce, testFile, vitestConfig, vitestProject } from "../support/vitest.js";

const RENDER = testFile('import page from "./page.js"; probe("page", { deps: ["word"] }, () => page);');

const region = (name: string, REGION: string) => ({ test: { name, include: ["region.test.js"], env: { REGION } } });
const PROJECTS = ["packages/*", region("eu", "Europe"), region("us", "America")];

const withPlugin = (projects: unknown[]) =>
  `import vise from "vise/plugin";\nexport default { plugins: [vise()], test: ${JSON.stringify({ projects })} };\n`;

const monorepo = recordedOnce({
  "vise.toml": manifest({ greet: "cat greeting.txt" }, { vitest: {} }),
  "greeting.txt": "hello\n",
  word: "shared\n",
  "vitest.config.js": vitestConfig({ projects: PROJECTS }),
  "packages/web/vitest.config.js": vitestConfig({ name: "web", pool: "threads" }),
  "packages/web/render.test.js": RENDER,
  "packages/web/page.js": 'export default "html";',
  "packages/mail/vitest.config.js": vitestConfig({ name: "mail" }),
  "packages/mail/render.test.js": RENDER,
  "packages/mail/page.js": 'export default "text";',
  "region.test.js": testFile('probe("region", () => process.env.REGION);'),
});

test("files of one name in two packages, and one file in two projects, have distinct ids, also from a subfolder", async () => {
  const repo = await monorepo();
  repo.write({ "packages/web/page.js": 'export default "text";' });
  repo.replace("vitest.config.js", "America", "Europe");
  const reply = await repo.json("verify", { cwd: "packages/mail" });
  expectOutcome(reply, "behavior", ["packages/web/render.test.js > page", "region.test.js > region [us]"]);
  expect(reply.counts).toMatchObject({ declared: 5, pass: 3 });
  expect(reply.failures["region.test.js > region [us]"].diff).toMatch(/^- America$.*^\+ Europe$/ms);
});

test("plain Vitest started inside one package finds the same ids", async () => {
  const { exit, output } = await (await monorepo()).vitest("run", { cwd: "packages/web" });
  expect(exit, output).toBe(0);
});

test("the plugin still judges under --project, and a file keeps its id when only one of its projects runs", async () => {
  const repo = await monorepo();
  repo.write({ "vitest.config.js": withPlugin(PROJECTS) });
  expectVerdict(await repo.vitest("run --project=eu"), 0, "GATE PARTIAL — 1/1 judged, 4 not run");
});

test.for([false, true])(
  "the plugin still judges under --reporter, with `extends: %s` in a project",
  async (inherits) => {
    const repo = await monorepo();
    const [packages, eu, us] = PROJECTS;
    repo.write({
      "vitest.config.js": withPlugin([packages, eu, { ...(us as object), extends: inherits }]),
      "greeting.txt": "goodbye\n",
    });
    const run = await repo.vitest("run --reporter=dot");
    expectVerdict(run, 1, "GATE RED [behavior] — 4/5: greet");
    expect(run.output).toContain("1 failed | 4 passed");
  },
);

test("[vitest] names the root, the config and variables, and matchers from setupFiles need no import", async () => {
  const vitest = { root: "app", config: "app/probes.config.js", env: { REGION: "eu" } };
  const repo = await freeze(
    vitestProject({
      "vise.toml": manifest({}, { vitest }),
      "app/probes.config.js": vitestConfig({ include: ["*.probe.js"], globals: true, setupFiles: ["vise/matchers"] }),
      "app/env.probe.js":
        'test("env", () => expect([process.env.REGION, process.env.NODE_ENV, process.env.LEAK].join()).toMatchBaseline());',
    }),
    { env: { LEAK: "leaked" } },
  );
  expect(Object.keys(repo.lockfile().probes)).toEqual(["app/env.probe.js > env > #1"]);
  expect(Object.values(repo.baseline()), "the caller's own variables stay out").toContain("eu,test,");
});

test("a vise that is installed elsewhere gates the project's probes", async () => {
  const repo = await freeze(vitestProject({ "a.test.js": testFile('probe("now", () => Date.now());') }));
  cpSync(inject("packedVise"), repo.home.path("global"), { recursive: true });
  const { stdout } = await repo.spawn(process.execPath, [repo.home.path("global/dist/bin/vise.cjs"), "gate"]).finished;
  expect(stdout).toContain("GATE GREEN — 1/1");
});
