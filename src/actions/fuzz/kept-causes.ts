// The causes of the last run, which `vise review` steps through, and those that a person has accepted there.

import { rmSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import type { FuzzReply } from "../../reply/fuzz.js";
import { FUZZ_STATE, keepState, keptState } from "../../scenarios/kept-findings.js";

const [CAUSES, ACCEPTED] = ["causes.json", "accepted.json"];
const MOST_ACCEPTED = 500;

const difference = v.object({
  ...{ id: v.string(), at: v.array(v.string()), edit: v.string() },
  ...{ input: v.string(), old: v.string(), new: v.string(), diff: v.string() },
  ...{ probe: v.exactOptional(v.string()), observed: v.exactOptional(v.string()) },
  test: v.exactOptional(
    v.object({ file: v.string(), line: v.number(), title: v.string(), variation: v.exactOptional(v.string()) }),
  ),
});

export type KeptDifference = v.InferOutput<typeof difference>;

export function keepCauses(root: string, { differences }: Pick<FuzzReply, "differences">): void {
  if (differences.length > 0) keepState(root, CAUSES, { differences });
  else rmSync(join(root, FUZZ_STATE, CAUSES), { force: true });
}

export function keptCauses(root: string): KeptDifference[] {
  return keptState(root, CAUSES, { differences: v.array(difference) })?.differences ?? [];
}

export function acceptedInReview(root: string): string[] {
  return keptState(root, ACCEPTED, { ids: v.array(v.string()) })?.ids ?? [];
}

export function acceptInReview(root: string, ids: readonly string[]): void {
  keepState(root, ACCEPTED, { ids: [...new Set([...ids, ...acceptedInReview(root)])].slice(0, MOST_ACCEPTED) });
}
