import { openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { threadId } from "node:worker_threads";
import type { Observation } from "../../../compare/trace.js";
import { LOG_SUFFIX, type LogEntry } from "../../../scenarios/tests/log.js";
import { hashOf } from "../../../util/hash.js";
import { plan } from "./plan.js";

// Taken before a test can mock them.
const [open, write, { stringify }] = [openSync, writeSync, JSON];
const descriptors = new Map<string, number>();
const OWN_NAME = `${process.pid}-${threadId}-${process.hrtime.bigint()}`;

export function appendLine(suffix: string, line: string): void {
  const descriptor = descriptors.get(suffix) ?? open(join(plan.logs, OWN_NAME + suffix), "a");
  descriptors.set(suffix, descriptor);
  const bytes = Buffer.from(`${line}\n`);
  for (let written = 0; written < bytes.length; ) written += write(descriptor, bytes, written);
}

export function log(entry: LogEntry): void {
  appendLine(LOG_SUFFIX, stringify(entry));
}

export function logWith(observations: readonly Observation[], entryFor: (digest: string) => LogEntry): void {
  // The step at which something shows depends on timing, and is not compared.
  const digest = hashOf(stringify(observations.map(({ boundary, name, value }) => [boundary, name, value])));
  appendLine(LOG_SUFFIX, `${stringify(entryFor(digest))}\t${stringify(observations)}`);
}
