import { conditionsOf } from "../manifest/manifest.js";
import { protectedFiles } from "../manifest/operator-files.js";
import type { Baseline } from "../model/baseline.js";
import type { Failure } from "../model/failure.js";
import type { CommandRunner } from "../process/command-runner.js";
import { environmentDrift, fingerprintChanges, protectedDrift } from "../verdict/drift.js";
import { takeFingerprint } from "./support-commands.js";

interface Environment {
  /** The drift that concerns every probe, by failure key. */
  faults: Map<string, Failure>;
  /** How the fingerprint commands' output differs, where the manifest says to replay all the same. */
  toolChanges: string[];
}

/** Runs the fingerprint commands, and compares all that surrounds the probes with the baseline. */
export async function checkEnvironment(runner: CommandRunner, baseline: Baseline): Promise<Environment> {
  const { faults, toolChanges } = await checkFingerprint(runner, baseline);
  const tampered = protectedDrift(baseline.protected, protectedFiles(runner.root, runner.manifest, baseline).hashes);
  return { faults: tampered ? faults.set("@protect", tampered) : faults, toolChanges };
}

async function checkFingerprint(runner: CommandRunner, { fingerprint }: Baseline): Promise<Environment> {
  const { seen, failure } = await takeFingerprint(runner);
  if (failure) return { faults: new Map([["fingerprint", failure]]), toolChanges: [] };
  const conditions = conditionsOf(runner.manifest);
  if (runner.manifest.env.on_mismatch === "stop") {
    return { faults: environmentDrift(fingerprint, conditions, seen), toolChanges: [] };
  }
  // Only the output is excused. A command that was added, edited or removed is still drift.
  const asRecorded = new Map([...seen].map(([command, output]) => [command, fingerprint.env.get(command) ?? output]));
  return {
    faults: environmentDrift(fingerprint, conditions, asRecorded),
    toolChanges: fingerprintChanges({ ...fingerprint, env: asRecorded }, { ...fingerprint, env: seen }),
  };
}
