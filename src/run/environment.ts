import { conditionsOf } from "../manifest/manifest.js";
import { protectedFiles } from "../manifest/operator-files.js";
import type { Baseline } from "../model/baseline.js";
import type { Failure } from "../model/failure.js";
import type { CommandRunner } from "../process/command-runner.js";
import { environmentDrift, protectedDrift } from "../verdict/drift.js";
import { takeFingerprint } from "./support-commands.js";

/** Runs the fingerprint commands, and gives the drift that concerns every probe, by failure key. */
export async function checkEnvironment(runner: CommandRunner, baseline: Baseline): Promise<Map<string, Failure>> {
  const { seen, failure } = await takeFingerprint(runner);
  const drift = failure
    ? new Map([["fingerprint", failure]])
    : environmentDrift(baseline.fingerprint, conditionsOf(runner.manifest), seen);
  const tampered = protectedDrift(baseline.protected, protectedFiles(runner.root, runner.manifest, baseline).hashes);
  return tampered ? drift.set("@protect", tampered) : drift;
}
