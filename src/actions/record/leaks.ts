import { bytesOfContent } from "../../diff/edits.js";
import type { Baseline } from "../../model/baseline.js";
import type { Failure } from "../../model/failure.js";
import { differences, NOTHING_OBSERVED, type Observation } from "../../model/observation.js";
import type { Checkout } from "../../run/checkout.js";

type Fault = [key: string, failure: Failure | undefined];

/** A fault for each part of a baseline that holds a secret. */
export function leaksOf({ probes, metrics, fingerprint }: Baseline, checkout: Checkout): Fault[] {
  const { secrets } = checkout;
  return [
    ...[...probes].map(
      ([id, { observation, deps }]): Fault => [
        id,
        secrets.failureOf("its id", id) ??
          secrets.failureOf("the name of an input", [...deps.keys()].join("\n")) ??
          leakOf(observation, checkout),
      ],
    ),
    ...[...metrics].map(([id, { toolVersion }]): Fault => [id, secrets.failureOf("its tool's version", toolVersion)]),
    ...[...fingerprint.env].map(
      ([run, printed]): Fault => ["fingerprint", secrets.failureOf(`the output of \`${run}\``, printed)],
    ),
  ];
}

export function leakOf(observation: Observation, { secrets, unmaskedBytesOf }: Checkout): Failure | undefined {
  for (const { channel, label, after } of differences(NOTHING_OBSERVED, observation)) {
    if (channel === "exit" || !after) continue;
    // Of a large output, only the hash is frozen.
    const frozen = after.large ? "" : bytesOfContent(after, unmaskedBytesOf);
    const failure = secrets.failureOf("the name of a file", label) ?? secrets.failureOf(`its ${label}`, frozen ?? "");
    if (failure) return failure;
  }
  return undefined;
}
