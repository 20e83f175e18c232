import * as v from "valibot";
import { messageOf } from "../files.js";
import { canonical, LOCKFILE } from "../layout.js";
import { clip } from "../text/phrases.js";
import type { Baseline, FrozenProbe } from "../verdict/baseline.js";
import { forOperator, Refusal } from "../verdict/failure.js";
import { lockfileSchema, type ProbeEntry } from "./lockfile-schema.js";

/** A baseline that is broken, as opposed to one from a newer vise. A previewed recording may replace it. */
export class DamagedBaseline extends Refusal {
  constructor(cause: string) {
    const remedy =
      "the operator restores it from git, or rebuilds it with `vise record --preview` and the command that prints";
    super(LOCKFILE, forOperator(cause, remedy));
  }
}

export function parseLockfile(text: string): Baseline {
  const result = v.safeParse(lockfileSchema, parseJson(text), { abortEarly: true });
  if (!result.success) throw explain(result.issues[0]);
  const { fingerprint, probes, metrics } = result.output;
  const { setup, ...rest } = fingerprint;
  return {
    fingerprint: { ...rest, setupHash: setup },
    probes: new Map([...probes].map(([id, entry]) => [id, frozenProbe(entry)])),
    metrics: new Map(
      [...metrics].map(([id, { run_hash, value, tool_version }]) => [
        id,
        { runHash: run_hash, value, toolVersion: tool_version },
      ]),
    ),
  };
}

function parseJson(text: string): unknown {
  if (/^(<{7}|>{7})( |$)/m.test(text)) throw new DamagedBaseline(`${LOCKFILE} holds a merge conflict`);
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    throw new DamagedBaseline(`${LOCKFILE} is not valid JSON (${clip(messageOf(error), 100)})`);
  }
  // JSON.parse keeps the last of two equal keys, which is how a conflict resolved by keeping both sides looks.
  if (keysWritten(text) !== keysIn(data)) throw new DamagedBaseline(`${LOCKFILE} holds a duplicate key`);
  return data;
}

function keysWritten(json: string): number {
  let count = 0;
  for (const [, colon] of json.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?/g)) if (colon) count++;
  return count;
}

function keysIn(data: unknown): number {
  let count = 0;
  for (const pending = [data]; pending.length > 0; ) {
    const value = pending.pop();
    if (typeof value !== "object" || value === null) continue;
    const children = Object.values(value);
    if (!Array.isArray(value)) count += children.length;
    for (const child of children) pending.push(child);
  }
  return count;
}

function explain(issue: v.BaseIssue<unknown>): Refusal {
  const place = clip((issue.path ?? []).map(({ key }) => String(key)).join("."), 200);
  const newerVersion = place === "v" && typeof issue.input === "number" && issue.input > 1;
  if (!newerVersion && issue.expected !== "never") {
    return new DamagedBaseline(
      `${LOCKFILE} is malformed at ${place ? `"${place}"` : "its top"} (${clip(issue.message, 100)})`,
    );
  }
  const novelty = newerVersion ? `is format version ${issue.input}` : `has the unknown field "${place}"`;
  const remedy = "upgrade vise; if the file was edited by hand, restore it from git";
  return new Refusal(LOCKFILE, forOperator(`${LOCKFILE} ${novelty}, so a newer vise wrote it`, remedy));
}

function frozenProbe(entry: ProbeEntry): FrozenProbe {
  return {
    runHash: entry.run_hash,
    deps: new Map([...entry.deps].map(([path, hash]) => [canonical(path), hash])),
    recordedCommit: entry.recorded_commit,
    observation: {
      exit: entry.exit,
      stdout: { hash: entry.stdout, large: entry.stdout_large },
      stderr: { hash: entry.stderr, large: entry.stderr_large },
      files: new Map(
        [...entry.files].map(([path, hash]) => [
          canonical(path),
          { hash, large: entry.files_large.get(path) ?? false },
        ]),
      ),
    },
  };
}
