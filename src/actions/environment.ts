import { conditionsOf } from "../manifest/manifest.js";
import type { Lab } from "../observe/lab.js";
import { takeFingerprint } from "../observe/support-commands.js";
import type { Fingerprint } from "../verdict/baseline.js";
import { environmentDrift } from "../verdict/drift.js";
import type { Failure } from "../verdict/failure.js";

/** Runs the fingerprint commands, and gives the drift that concerns every probe, by failure key. */
export async function checkEnvironment(lab: Lab, frozen: Fingerprint): Promise<Map<string, Failure>> {
  const { seen, failure } = await takeFingerprint(lab);
  return failure ? new Map([["fingerprint", failure]]) : environmentDrift(frozen, conditionsOf(lab.manifest), seen);
}
