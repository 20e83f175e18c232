import { withCase } from "../../manifest/cases.js";
import { expandProbes } from "../../manifest/expand.js";
import { forOperator, repairable } from "../../model/failure.js";
import type { Run } from "../../model/run.js";
import type { ProbeCheckout } from "../../run/probe-checkout.js";
import type { PassContext, PassResults, ProbeKind } from "../../run/probe-kind.js";
import type { Additions } from "../../run/results.js";
import { fileKey } from "./protocol.js";
import { failingTests, notesOnUnfrozen, reachedOnlyOnce } from "./recording.js";
import { driveVitest } from "./start-driver.js";
import { type SuiteResults, VITEST } from "./suite-results.js";

const NO_VITEST_TABLE = forOperator(
  "a test file holds probes, but vise.toml has no [vitest] table, so `vise gate` would not judge them",
  "ask the operator to add [vitest] and record",
);

const NOT_REACHED: Run = {
  failure: repairable("a fresh Vitest did not reach it", "make its test run the same way each time"),
};

/** probe() blocks and matchers. Each pass is a fresh Vitest, and runs whole files, since tests share their module's state. */
export const vitestKind: ProbeKind = {
  name: VITEST,

  declare: () => [],

  search(sources, context) {
    const { checkout, plan, pass } = context;
    const isRecording = plan.purpose === "record";
    return runFiles(sources, isRecording ? `test files, ${pass.stage}` : "test files", context, (suite) => {
      const found = foundIn(suite, checkout);
      if (!isRecording) return found;
      return { ...found, faults: [...(found.faults ?? []), ...failingTests(suite)], notes: notesOnUnfrozen(suite) };
    });
  },

  run(probes, context) {
    const { plan, pass, results } = context;
    const files = [...new Set(probes.flatMap(({ source }) => source?.file ?? []))];
    if (plan.purpose === "record") {
      return runFiles(files, `test files, ${pass.stage}`, context, (suite) => ({
        probes: suite.probes.values(),
        runs: suite.runs,
        faults: [...suite.faults, ...reachedOnlyOnce(probes, suite, results, plan)],
      }));
    }
    return runFiles(files, pass.stage, context, (suite) => ({
      runs: probes.map(({ id }) => [id, suite.runs.get(id) ?? NOT_REACHED]),
      faults: suite.faults,
    }));
  },
};

/** All that a first run of the test files has found. The reporter brings its own run here too. */
export function foundIn(
  suite: SuiteResults,
  { project, manifest }: Pick<ProbeCheckout, "project" | "manifest">,
): Additions {
  const sources = new Map(suite.commands.map(({ spec, source }) => [spec.id, source]));
  const commands = expandProbes(
    project.root,
    { ...manifest, probe: suite.commands.map(({ spec }) => spec) },
    suite.recorded,
  );
  const probes = [
    ...[...commands.values()].map((probe) => ({ ...probe, source: withCase(sources.get(probe.spec.id), probe) })),
    ...suite.probes.values(),
  ];
  return {
    probes,
    runs: [...suite.runs].filter(([id]) => !suite.foreign.has(id)),
    faults: [...suite.faults, ["@vitest", !manifest.vitest && probes.length > 0 ? NO_VITEST_TABLE : undefined]],
    searched: [VITEST],
  };
}

async function runFiles(
  files: readonly string[] | undefined,
  stage: string,
  { checkout, plan }: PassContext,
  read: (suite: SuiteResults) => Additions,
): Promise<PassResults> {
  checkout.emit({ type: "progress", stage, done: 0, total: 1 });
  const traces = plan.coverage && { folder: checkout.runner.scratch.freshFolder(), apart: plan.coverage.exact };
  const { seen: suite, failure } = await driveVitest(checkout, plan, { files, traces });
  if (failure) return { faults: [["@vitest", failure]], replayables: [] };

  const untraced =
    traces && plan.coverage && (await import("./coverage.js")).creditTraces(traces.folder, suite, plan.coverage);
  const additions = read(suite);
  const replayables = suite.reports
    .filter(({ problem }) => !problem)
    .map(({ file, tests }) => {
      const only = tests.filter(({ attempts }) => attempts.length > 0).map(({ title }) => title);
      return { id: fileKey(file), name: file, replay: () => driveVitest(checkout, plan, { files: [file], only }) };
    });
  return {
    ...additions,
    faults: [...(additions.faults ?? []), ["@vitest", untraced]],
    replayables,
    bystanders: suite.reports.some(({ tests }) => tests.some(({ ran, attempts }) => ran && attempts.length === 0)),
  };
}
