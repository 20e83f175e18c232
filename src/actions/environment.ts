import { conditionsOf } from "../manifest/manifest.js";
import { protectedFiles } from "../manifest/protect.js";
import type { Lab } from "../observe/lab.js";
import { takeFingerprint } from "../observe/support-commands.js";
import type { Baseline } from "../verdict/baseline.js";
import { environmentDrift, protectedDrift } from "../verdict/drift.js";
import type { Failure } from "../verdict/failure.js";

/** Runs the fingerprint commands, and gives the drift that concerns every probe, by failure key. */
export async function checkEnvironment(lab: Lab, baseline: Baseline): Promise<Map<string, Failure>> {
  const { seen, failure } = await takeFingerprint(lab);
  const drift = failure
    ? new Map([["fingerprint", failure]])
    : environmentDrift(baseline.fingerprint, conditionsOf(lab.manifest), seen);
  const tampered = protectedDrift(baseline.protected, protectedFiles(lab.root, lab.manifest).hashes);
  return tampered ? drift.set("@protect", tampered) : drift;
}
