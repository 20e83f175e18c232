// Makes the calls that Vitest's VS Code extension makes (packages/worker in vitest-dev/vscode), with no editor.
// Usage: node editor.mjs RUNS REPORT. RUNS is a JSON list of { file?, pattern?, edit?, overlaps? }, made in turn in one session.
// With `overlaps`, the run is asked for again while it is under way.
import { existsSync, writeFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createVitest, version } from "vitest/node";

const [runs, report] = process.argv.slice(2);
const isVitest4 = version.startsWith("4.");

let results = [];
let onModuleStart;
const explorer = {
  onTestModuleStart: () => onModuleStart?.(),
  onTestRunEnd(modules) {
    results.push(...modules.flatMap(testsOf));
  },
};

const options = { watch: true, api: false, ui: false, reporter: undefined, includeTaskLocation: true };
const vite = {
  server: { middlewareMode: true, watch: null },
  plugins: [
    {
      name: "editor",
      config(config) {
        config.test ??= {};
        const own = [config.test.reporters ?? []].flat();
        config.test.reporters = [...(own.length > 0 ? own : [["default", { isTTY: false }]]), explorer];
      },
    },
  ],
};
const vitest = await (isVitest4 ? createVitest("test", options, vite) : createVitest(options, vite));
await vitest.report("onInit", vitest);

function testsOf(module) {
  return [...module.children.allTests()].map((test) => ({
    project: module.project.name,
    file: relative(".", module.moduleId),
    name: test.fullName,
    line: test.location?.line,
    state: test.result().state,
    errors: (test.result().errors ?? []).map(({ message, expected, actual, stacks = [] }) => ({
      message,
      expected,
      actual,
      // The editor puts the message at the first frame that lies in the test's own file.
      line: stacks.find((frame) => frame.file === module.moduleId)?.line,
    })),
  }));
}

vitest.clearSpecificationsCache();
const files = await vitest.globTestSpecifications();
const again = ({ project, moduleId }) => vitest.getProjectByName(project.name).createSpecification(moduleId);
const parse = isVitest4 ? "experimental_parseSpecifications" : "parseSpecifications";
const discovered = (await vitest[parse](files.map(again))).flatMap(testsOf);

const finished = [];
for (const { file, pattern, edit = {}, overlaps } of JSON.parse(runs)) {
  for (const [path, content] of Object.entries(edit)) {
    writeFileSync(path, content);
    vitest.invalidateFile(resolve(path));
  }
  if (pattern) vitest.setGlobalTestNamePattern(pattern);
  const chosen = file
    ? files.filter(({ moduleId }) => moduleId === resolve(file)).map(again)
    : await vitest.getRelevantTestSpecifications();
  results = [];
  const running = vitest.rerunTestSpecifications(chosen, !file);
  if (overlaps) await new Promise((resolve) => (onModuleStart = resolve));
  await Promise.all([running, overlaps && vitest.rerunTestSpecifications(chosen.map(again), !file)]);
  vitest.resetGlobalTestNamePattern();
  const tests = [...results];
  // Vitest 5 also starts a run of its own for an edited file, and the editor is idle only after that.
  for (let waited = 0; existsSync(".vise/run.lock") && waited < 20_000; waited += 50) await sleep(50);
  finished.push({ tests, holdsRunLock: existsSync(".vise/run.lock") });
}

writeFileSync(report, JSON.stringify({ discovered, runs: finished }));
await vitest.close();
