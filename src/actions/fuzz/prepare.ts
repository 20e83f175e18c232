// From the working tree and a commit to two built programs, and the targets to fuzz on them.

import { availableParallelism } from "node:os";
import { LoadFailure } from "../../calls/host.js";
import { type Found, findExamples, type Plan, scopeToBuild, sharedWith } from "../../fuzz/calls/subjects.js";
import { CallsTarget } from "../../fuzz/calls/target.js";
import { commandTargets, declaredObstacleTo } from "../../fuzz/commands/targets.js";
import {
  type FreshInstalls,
  freshInstalls,
  refuseUninstalledUpgrade,
  upgradedPackages,
} from "../../fuzz/dependencies.js";
import { openOldSide } from "../../fuzz/old-side.js";
import type { Target } from "../../fuzz/target.js";
import type { FileChange } from "../../git/changes.js";
import { installOldPackages } from "../../git/checkouts/old-packages.js";
import { linkPackages } from "../../git/checkouts/packages.js";
import { StandaloneCheckout } from "../../git/checkouts/standalone.js";
import type { Project } from "../../git/project.js";
import type { Manifest } from "../../manifest/manifest.js";
import type { CommandSpec } from "../../manifest/schema.js";
import { Refusal } from "../../model/failure.js";
import type { Scratch } from "../../process/scratch.js";
import type { SearchOptions } from "../../search/budget.js";
import { SearchTree } from "../../search/search-tree.js";
import { thisBuild } from "../../util/build-info.js";
import { matchOldBaseline } from "./old-baseline.js";
import { buildWithWorkspace, refuseNewSource } from "./workspace.js";

const OTHER_COMMIT = "name a commit that does with --since REF";

export interface Comparison extends SearchOptions {
  project: Project;
  manifest: Manifest;
  commit: string;
  changes: readonly FileChange[];
  plans: readonly Plan[];
  seed: number;
  probes?: readonly string[] | undefined;
  sandbox?: boolean | undefined;
  scratch: Scratch;
  signal: AbortSignal | undefined;
  /** Each tree is added as it is opened. The caller closes them. */
  trees: SearchTree[];
}

/** What is learnt while the old side is made. */
interface Kept {
  found: Found[];
  notes: string[];
  /** Only where the dependencies have changed. */
  installs: FreshInstalls | undefined;
}

export async function prepareTargets(
  comparison: Comparison,
): Promise<{ targets: Target[]; setup: CommandSpec | undefined; notes: string[] }> {
  const { project, manifest, commit, changes, plans, scratch, tests, testCommand, seed } = comparison;
  const open = (checkout: { root: string; top: string }): SearchTree => {
    const tree = new SearchTree(checkout, manifest, scratch.freshFolder(), comparison.signal);
    comparison.trees.push(tree);
    return tree;
  };
  const scope = scopeToBuild(plans);
  const setup = await buildWithWorkspace(project, manifest, scope);
  const fuzzed = fuzzedProbes(comparison);

  const prepare = async (checkout: StandaloneCheckout): Promise<Kept> => {
    const tree = open(checkout);
    const remedy = `if the registry is within reach, ${OTHER_COMMIT}`;
    const install = { project, changes, runner: tree.runner(), remedy, isSparing: true };
    const installs = (await installOldPackages(checkout, install))
      ? await freshInstalls(checkout, project, scratch.freshPath(), (copy) => open(copy).runner())
      : undefined;
    // A side that is refused here is not kept, so an install that failed by chance is tried again.
    if (installs) await refuseUninstalledUpgrade(project, installs);
    await tree.build(await buildWithWorkspace(checkout, manifest, scope));
    const notes = await matchOldBaseline(checkout.root, { commit, fuzzed, signal: comparison.signal });
    const found: Found[] = [];
    for (const plan of plans) found.push(await findExamples(tree, plan, comparison, scratch.freshPath()));
    for (const [at, each] of found.entries()) await refuseNewSource(tree, project.top, each, plans[at]?.spec);
    return { found, notes, installs };
  };
  const key = [thisBuild(), manifest.setup, manifest.stubs, plans, fuzzed, tests, testCommand];
  const opened = await openOldSide({ project, commit, changes, key, prepare }).catch((error) =>
    blameOldSide(error, commit),
  );

  const { installs } = opened.kept;
  const notes = [...opened.kept.notes, ...(installs ? await refuseUninstalledUpgrade(project, installs) : [])];

  // A build would write in the user's tree.
  const copy = setup && (await StandaloneCheckout.ofWorkingTree(project, scratch.freshPath()));
  if (copy) await linkPackages(project.top, copy.top);
  const sides = { old: open(opened), now: open(copy ?? project), changes };
  await sides.now.build(setup);

  const packages = upgradedPackages(sides.old.root, sides.now.root);
  const targets: Target[] = [];
  for (const [at, plan] of plans.entries()) {
    const kept = opened.kept.found[at] as Found;
    const found = plan.isInternal ? await sharedWith(sides.now, kept, plan) : kept;
    notes.push(...found.notes);
    if (found.examples.length + found.guesses.length > 0)
      targets.push(new CallsTarget(sides, { ...found, spec: plan.spec, packages }, seed));
  }
  const { probes = [], modules = [], sandbox = true } = comparison;
  // Inside the sandbox, commands cannot get in each other's way.
  const jobs = sandbox || manifest.vise.jobs === "auto" ? availableParallelism() : manifest.vise.jobs;
  if (modules.length === 0 || probes.length > 0)
    targets.push(...commandTargets(sides, { probes, seed, sandbox, jobs, note: (text) => notes.push(text) }));
  return { targets, setup, notes };
}

/** The ids of the [[probe]] tables whose inputs are varied. */
function fuzzedProbes({ manifest, plans, probes = [], modules = [] }: Comparison): string[] {
  const commands = manifest.probe
    .filter(({ id }) => (probes.length > 0 ? probes.includes(id) : modules.length === 0))
    .filter((spec) => declaredObstacleTo(spec) === undefined);
  return [...plans.flatMap(({ spec }) => spec ?? []), ...commands].map(({ id }) => id);
}

function blameOldSide(error: unknown, commit: string): never {
  if (!(error instanceof LoadFailure || (error instanceof Refusal && error.key === "@setup"))) throw error;
  const cause = `the old side, ${commit.slice(0, 7)}, does not ${error instanceof LoadFailure ? "load" : "build"}: ${error.failure.cause}`;
  throw new Refusal(error.key, {
    ...error.failure,
    kind: "operator",
    cause,
    remedy: `${OTHER_COMMIT}, or have [setup] make any ignored file that it needs`,
  });
}
