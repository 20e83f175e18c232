import type { BytesOf } from "../diff/edits.js";
import type { TreeGuard } from "../git/guard.js";
import type { Project } from "../git/project.js";
import type { Manifest } from "../manifest/manifest.js";
import type { CommandRunner } from "../process/command-runner.js";
import type { Secrets } from "../secrets/secrets.js";
import type { ProgressEvent } from "./options.js";
import type { OutputStore } from "./output-store.js";

/** What a kind of probe may use of the checkout in which it runs. */
export interface ProbeCheckout {
  project: Project;
  manifest: Manifest;
  runner: CommandRunner;
  outputs: OutputStore;
  guard: TreeGuard;
  jobs: number;
  secrets: Secrets;
  /** Finds bytes in the baseline, or among what the probes have printed. Secrets in them are masked. */
  bytesOf: BytesOf;
  unmaskedBytesOf: BytesOf;
  emit(event: ProgressEvent): void;
}
