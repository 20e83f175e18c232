import { findProject } from "../src/git/project.js";
import { trackedFiles } from "../src/git/status.js";
import { expandProbes } from "../src/manifest/expand.js";
import { requireManifest } from "../src/manifest/manifest.js";
import type { ProbeSpec } from "../src/manifest/schema.js";
import { sidesOf } from "../src/model/failure.js";
import { contentsOf, NOTHING_OBSERVED } from "../src/model/observation.js";
import { observeAlone } from "../src/probes/command/observe.js";
import { Capture } from "../src/process/capture.js";
import { CommandRunner } from "../src/process/command-runner.js";
import { OutputStore } from "../src/run/output-store.js";
import type { TestRecorder } from "./test-recorder.js";

/**
 * Runs a command probe inside its test, for plain Vitest and for editors, which show a result per test. This only fails
 * the test: a verdict comes from the engine's own run, under the lock and the tree guard.
 */
export async function runCommandHere(recorder: TestRecorder, spec: Omit<ProbeSpec, "id">, site: Error): Promise<void> {
  const { root } = recorder.file;
  const [project, tracked] = await Promise.all([findProject("vitest", root), trackedFiles(root)]);
  const runner = new CommandRunner({ project, manifest: requireManifest(root) });
  const outputs = new OutputStore(runner.scratch);
  const context = { runner, outputs, guard: { isTracked: (path: string) => tracked.has(path) } };
  try {
    const declared = [{ ...spec, id: recorder.file.recordedId(recorder.title) }];
    for (const [id, probe] of expandProbes(root, { ...runner.manifest, probe: declared }, recorder.file.recorded)) {
      const run = probe.problem ? { failure: probe.problem } : await observeAlone(probe, context);
      const failure = recorder.file.judge(id, probe, run);
      if (!failure) continue;
      for (const { hash } of contentsOf(sidesOf(failure)?.got ?? NOTHING_OBSERVED)) {
        recorder.take(Capture.of(outputs.read(hash) ?? "", Infinity));
      }
      recorder.failTest(id, failure, site);
    }
  } finally {
    runner.close();
  }
}
