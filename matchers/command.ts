import { expandProbes } from "../src/manifest/expand.js";
import { requireManifest } from "../src/manifest/manifest.js";
import type { ProbeSpec } from "../src/manifest/schema.js";
import { Capture } from "../src/observe/capture.js";
import { Lab } from "../src/observe/lab.js";
import { observeAlone } from "../src/observe/probe.js";
import { contentsOf } from "../src/verdict/observation.js";
import { findProject } from "../src/workspace/project.js";
import { trackedFiles } from "../src/workspace/status.js";
import type { Witness } from "./witness.js";

/**
 * Runs a command probe inside its test, for plain Vitest and for editors, which show a result per test. This only fails
 * the test: a verdict comes from the engine's own run, under the lock and the tree guard.
 */
export async function runCommandHere(witness: Witness, spec: Omit<ProbeSpec, "id">, site: Error): Promise<void> {
  const { root } = witness.file;
  const [project, tracked] = await Promise.all([findProject("vitest", root), trackedFiles(root)]);
  const lab = new Lab({ project, manifest: requireManifest(root) });
  try {
    const declared = [{ ...spec, id: witness.file.recordedId(witness.title) }];
    for (const [id, probe] of expandProbes(root, { ...lab.manifest, probe: declared })) {
      const context = { lab, isTracked: (path: string) => tracked.has(path) };
      const run = probe.problem ? { failure: probe.problem } : await observeAlone(probe, context);
      const failure = run.failure ?? witness.compare(id, probe, run.seen);
      if (!failure) continue;
      for (const { hash } of failure.mismatch ? contentsOf(failure.mismatch.got) : []) {
        witness.take(Capture.of(lab.spool.read(hash) ?? "", Infinity));
      }
      witness.complain(id, failure, site);
    }
  } finally {
    lab.close();
  }
}
