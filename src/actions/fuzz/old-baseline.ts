// A baseline that the old commit holds says what the old program did, so the old side can be held to it.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { baselineIfReadable } from "../../baseline/load.js";
import { findProject } from "../../git/project.js";
import { isCommand } from "../../manifest/expand.js";
import { conditionsOf } from "../../manifest/manifest.js";
import type { Baseline } from "../../model/baseline.js";
import { type Failure, forOperator, Refusal } from "../../model/failure.js";
import { contentsOf, NOTHING_OBSERVED, type Observation } from "../../model/observation.js";
import { LOCKFILE } from "../../model/paths.js";
import { type Checkout, openCheckout } from "../../run/checkout.js";
import { declare, runProbes } from "../../run/engine.js";
import { notYetRun, type Plan } from "../../run/plan.js";
import type { Probe } from "../../run/probe.js";
import { takeFingerprint } from "../../run/support-commands.js";
import type { SearchTree } from "../../scenarios/search-tree.js";
import { clip, listOf } from "../../text/phrases.js";
import { evenSample } from "../../util/lists.js";
import { PLATFORM } from "../../util/platform.js";
import { fingerprintChanges, probeDrift } from "../../verdict/drift.js";
import { judgeRuns, needsConfirming } from "../../verdict/flake-rule.js";

const MOST_COMMANDS = 200;
const BOUND_TO_FOLDER = forOperator("its result holds the path of the checkout", "scrub that path");

interface Replay {
  commit: string;
  /** The ids of the [[probe]] tables that are fuzzed. */
  fuzzed: readonly string[];
  signal: AbortSignal | undefined;
}

/** Refuses an old side, already built, that does not give the recorded results. Gives notes on what it could not tell. */
export async function matchOldBaseline(
  { root, mounts }: SearchTree,
  { commit, fuzzed, signal }: Replay,
): Promise<string[]> {
  if (fuzzed.length === 0 || !existsSync(join(root, LOCKFILE))) return [];
  const unchecked = (why: string): string[] => [`the old side was not checked against its baseline: ${why}`];
  const baseline = baselineIfReadable(root);
  if (!baseline) return unchecked(`its ${LOCKFILE} cannot be read`);
  let checkout: Checkout | undefined;
  let failures: [string, Failure][];
  try {
    checkout = await openCheckout(await findProject("fuzz", root), { signal, mounts });
    const [change] = await surroundingsChanged(checkout, baseline);
    if (change) return unchecked(change);
    failures = await replay(checkout, baseline.probes, fuzzed);
  } catch (error) {
    if (error instanceof Refusal && !signal?.aborted) return unchecked(error.message);
    throw error;
  } finally {
    checkout?.close();
  }

  const told = ([id, { cause }]: [string, Failure]): string => `${clip(id, 100)} (${cause})`;
  const wrong = failures.filter(([, { kind, unbuilt }]) => kind === "behavior" || unbuilt);
  if (failures.length === 0) return [];
  if (wrong.length === 0)
    return [`the old side was not checked against part of its baseline: ${listOf(failures.map(told))}`];
  const cause = `the old side, ${commit.slice(0, 7)}, does not match the baseline that it holds: ${listOf(wrong.map(told))}`;
  const remedy =
    "name a commit whose gate is green with --since REF; if this one's is, install the locked packages, and have [setup] make any ignored file that the program needs";
  throw new Refusal("@old-side", forOperator(cause, remedy));
}

/** With other tools or on another platform, the old program itself may give other results. */
async function surroundingsChanged({ runner, manifest }: Checkout, { fingerprint }: Baseline): Promise<string[]> {
  const { os, arch } = fingerprint;
  if (os !== PLATFORM.os || arch !== PLATFORM.arch) return [`it was recorded on ${os}/${arch}`];
  const { seen, failure } = await takeFingerprint(runner);
  return failure ? [failure.cause] : fingerprintChanges(fingerprint, { ...conditionsOf(manifest), env: seen });
}

async function replay(
  checkout: Checkout,
  recorded: Baseline["probes"],
  fuzzed: readonly string[],
): Promise<[string, Failure][]> {
  const declared = declare(checkout, recorded);
  // A pin says what the program should do, and a probe that is new or has drifted has no result to be held to.
  const frozen = [...declared.probes.values()].filter(
    (probe) =>
      fuzzed.includes(probe.id.replace(/:.*/s, "")) &&
      !probe.pin &&
      recorded.has(probe.id) &&
      !probeDrift(probe, recorded.get(probe.id)),
  );
  const commands = evenSample(frozen.filter(isCommand), MOST_COMMANDS);
  const ids = new Set([...commands, ...frozen.filter((probe) => !isCommand(probe))].map(({ id }) => id));
  const expected = (id: string): Observation => recorded.get(id)?.observation ?? NOTHING_OBSERVED;
  const plan: Plan = {
    purpose: "replay",
    recorded,
    selects: ({ id }: Probe) => ids.has(id),
    sources: () => [],
    passes: [
      { stage: "probes", pick: notYetRun },
      {
        stage: "confirming",
        pick: (probes, { runs }) => probes.filter(({ id }) => needsConfirming(expected(id), runs.get(id) ?? [])),
      },
    ],
  };
  const { runs, faults } = await runProbes(checkout, plan, declared);
  const failures = new Map(faults);
  for (const id of ids) {
    const result = judgeRuns(expected(id), runs.get(id) ?? []);
    if (typeof result !== "string") failures.set(id, namesTree(checkout, result) ? BOUND_TO_FOLDER : result);
  }
  return [...failures];
}

/** Such a result matches only in the folder where it was recorded. */
function namesTree({ project, bytesOf }: Checkout, { mismatch }: Failure): boolean {
  return mismatch !== undefined && contentsOf(mismatch.got).some(({ hash }) => bytesOf(hash)?.includes(project.top));
}
