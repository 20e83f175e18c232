import { availableParallelism } from "node:os";
import { readBlob } from "../baseline/blobs.js";
import type { BytesOf } from "../diff/edits.js";
import { TreeGuard } from "../git/guard.js";
import type { Project } from "../git/project.js";
import { takeSnapshot } from "../git/snapshot.js";
import { artifactsOf, requireManifest } from "../manifest/manifest.js";
import { OperatorFiles } from "../manifest/operator-files.js";
import { kindsOf } from "../probes/kinds.js";
import { CommandRunner } from "../process/command-runner.js";
import type { Orphans } from "../process/orphans.js";
import { Secrets } from "../secrets/secrets.js";
import type { RunOptions } from "./options.js";
import { OutputStore } from "./output-store.js";
import type { ProbeCheckout } from "./probe-checkout.js";
import type { ProbeKind } from "./probe-kind.js";

/** Where probes run: the user's working tree, or a disposable copy. It must be closed. */
export interface Checkout extends ProbeCheckout {
  /** In the order in which they run. */
  kinds: readonly ProbeKind[];
  close(): void;
}

/** It takes no lock. For the user's own tree, open a session instead. */
export async function openCheckout(
  project: Project,
  options: RunOptions & { mounts?: readonly string[] },
  orphans?: Orphans,
): Promise<Checkout> {
  const { root } = project;
  // git looks at the tree while the manifest is read. If that is refused, nobody waits for git's answer.
  const snapshot = takeSnapshot(project);
  snapshot.catch(() => {});
  const manifest = requireManifest(root);
  const { signal, onEvent: emit = () => {}, jobs = manifest.vise.jobs } = options;
  const runner = new CommandRunner({ project, manifest, orphans, signal, mounts: options.mounts });
  const outputs = new OutputStore(runner.scratch);
  const secrets = new Secrets(root);
  const unmaskedBytesOf: BytesOf = (hash) => readBlob(root, hash) ?? outputs.read(hash);
  // Only a run that has written somewhere needs to know, so the others do not read the lockfile twice.
  let operatorFiles: OperatorFiles | undefined;
  const isOperatorFile = (path: string): boolean => {
    operatorFiles ??= OperatorFiles.onDisk(root, manifest);
    return operatorFiles.includes(path);
  };
  try {
    orphans?.open(runner.scratch.path);
    runner.warmUp();
    return {
      project,
      manifest,
      kinds: await kindsOf(manifest),
      runner,
      outputs,
      guard: new TreeGuard(project, artifactsOf(manifest.probe), isOperatorFile, await snapshot),
      jobs: jobs === "auto" ? availableParallelism() : jobs,
      secrets,
      bytesOf: secrets.masking(unmaskedBytesOf),
      unmaskedBytesOf,
      emit,
      close: () => runner.close(),
    };
  } catch (error) {
    runner.close();
    throw error;
  }
}
