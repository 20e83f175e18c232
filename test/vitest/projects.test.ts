import { expect, test } from "vitest";
import { expectOutcome, freeze, manifest } from "../support/index.js";
import { expectVerdict, recordedOnce, testFile, vitestConfig, vitestProject } from "../support/vitest.js";

const render = (value: string) => testFile(`probe("page", { deps: ["shared.txt"] }, () => "${value}");`);

const monorepo = recordedOnce({
  "vise.toml": manifest({ shared: "cat shared.txt" }, { vitest: {} }),
  "shared.txt": "shared\n",
  "vitest.config.js": vitestConfig({ projects: ["packages/*"] }),
  "packages/web/vitest.config.js": vitestConfig({ name: "web", pool: "threads" }),
  "packages/web/render.test.js": render("html"),
  "packages/mail/vitest.config.js": vitestConfig({ name: "mail" }),
  "packages/mail/render.test.js": render("text"),
});

test("files of one name in two packages have distinct ids, and the verdict is the same from a subfolder", async () => {
  const repo = await monorepo();
  expectVerdict(await repo.vitest("run --reporter=vise"), 0, "GATE GREEN — 3/3");
  repo.write({ "packages/web/render.test.js": render("text") });
  const red = "GATE RED [behavior] — 2/3: packages/web/render.test.js > page";
  expectVerdict(await repo.vitest("run --reporter=vise"), 1, red);
  expectVerdict(await repo.vise("gate", { cwd: "packages/mail" }), 1, red);
  expectVerdict(await repo.vitest("run --reporter=vise --project=mail"), 0, "GATE PARTIAL — 1/1 judged, 2 not run");
});

test("plain Vitest started inside one package finds the same ids", async () => {
  const { exit, output } = await (await monorepo()).vitest("run", { cwd: "packages/web" });
  expect(exit, output).toBe(0);
});

test("a file that runs in two projects has an id in each, also when only one runs", async () => {
  const config = (regions: object) =>
    vitestConfig({ projects: Object.entries(regions).map(([name, REGION]) => ({ test: { name, env: { REGION } } })) });
  const repo = await freeze(
    vitestProject({
      "vitest.config.js": config({ eu: "Europe", us: "America" }),
      "region.test.js": testFile('probe("region", () => process.env.REGION);'),
    }),
  );
  expectVerdict(await repo.vitest("run --reporter=vise --project=eu"), 0, "GATE PARTIAL — 1/1 judged, 1 not run");
  const plain = await repo.vitest("run");
  expect(plain.exit, plain.output).toBe(0);
  repo.write({ "vitest.config.js": config({ eu: "Europe", us: "Europe" }) });
  expectOutcome(await repo.json("gate"), "behavior", ["region.test.js > region [us]"]);
});

test("[vitest] can name the root, the config and variables, and the caller's own stay out", async () => {
  const vitest = { root: "app", config: "app/probes.config.js", env: { REGION: "eu" } };
  const repo = await freeze(
    vitestProject({
      "vise.toml": manifest({}, { vitest }),
      "app/probes.config.js": vitestConfig({ include: ["*.probe.js"] }),
      "app/env.probe.js": testFile(
        'probe("env", () => [process.env.REGION, process.env.NODE_ENV, process.env.LEAK].join());',
      ),
    }),
    { env: { LEAK: "leaked" } },
  );
  expect(Object.keys(repo.lockfile().probes)).toEqual(["app/env.probe.js > env"]);
  expect(Object.values(repo.baseline()).join()).toMatch(/eu,test,(?!leaked)/);
});

test("the plugin in a config that lists projects still judges when --reporter or --project is given", async () => {
  const repo = await freeze(
    vitestProject({
      "vise.toml": manifest({ word: "cat word" }, { vitest: {} }),
      word: "before",
      "vitest.config.js": `import vise from "vise/plugin";
        const projects = ["a", { extends: true, test: { name: "b", include: ["b/*.test.js"] } }];
        export default { plugins: [vise()], test: { projects } };`,
      "a/one.test.js": testFile('probe("one", () => 1);'),
      "b/two.test.js": testFile('probe("two", () => 2);'),
    }),
  );
  expectVerdict(await repo.vitest("run --project=a"), 0, /^GATE PARTIAL/);
  repo.write({ word: "after" });
  expectVerdict(await repo.vitest("run --reporter=dot"), 1, "GATE RED [behavior] — 2/3: word");
  repo.replace("vitest.config.js", "extends: true, ", "");
  expectVerdict(await repo.vitest("run --reporter=dot"), 1, "GATE RED [behavior] — 2/3: word");
});
