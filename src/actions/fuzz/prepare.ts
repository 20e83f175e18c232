// The targets to fuzz on two built programs.

import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, relative } from "node:path";
import { ownFilesOf } from "../../languages/javascript/calls/entry-points.js";
import type { CallScope } from "../../languages/javascript/calls/protocol.js";
import { hasOnlyChangedCallers } from "../../languages/javascript/change/changed-callers.js";
import { ChangeHints } from "../../languages/javascript/change/hints.js";
import type { JavaScriptChange } from "../../languages/javascript/change/index.js";
import type { TestExamples } from "../../languages/javascript/inputs/examples/example-source.js";
import { upgradedPackages } from "../../languages/javascript/packages/installed-versions.js";
import { extendedSignatures } from "../../languages/javascript/source/declarations.js";
import type { Manifest } from "../../manifest/manifest.js";
import type { SearchOptions } from "../../run/search-options.js";
import { type Found, findExamples, type Plan, sharedWith } from "../../scenarios/calls/subjects.js";
import { CallsTarget } from "../../scenarios/calls/target.js";
import { commandTargets, declaredObstacleTo } from "../../scenarios/commands/targets.js";
import type { SearchTree } from "../../scenarios/search-tree.js";
import type { Sides, Target } from "../../scenarios/target.js";
import { ifPresent } from "../../util/files.js";
import { digestOf } from "../../util/hash.js";
import { matchOldBaseline } from "./old-baseline.js";
import { blamedOnOldSide } from "./sides.js";

export interface TargetsRequest extends SearchOptions {
  manifest: Manifest;
  commit: string;
  change: JavaScriptChange;
  plans: readonly Plan[];
  seed: number;
  fromTests: TestExamples | undefined;
  probes?: readonly string[] | undefined;
  env?: readonly string[] | undefined;
  sandbox?: boolean | undefined;
  /** Stands for the edits of the change that the old side has been given. It is empty where it has none. */
  given: string;

  signal: AbortSignal | undefined;
}

/** What is learnt from the old side alone. It is kept in that side's memory. */
interface Learnt {
  found: Found[];
  notes: string[];
}

/** The sides must be as their builds left them. */
export async function prepareTargets(
  sides: Sides,
  comparison: TargetsRequest,
): Promise<{ targets: Target[]; notes: string[] }> {
  const { manifest, commit, plans, seed } = comparison;
  const learnt = await learn(sides.old, comparison).catch((error) => {
    throw blamedOnOldSide(error, commit);
  });
  const notes = [...learnt.notes];

  const packages = upgradedPackages(sides.old.root, sides.now.root);
  const hints = ChangeHints.of(comparison.change);
  const targets: Target[] = [];
  for (const [at, plan] of plans.entries()) {
    const kept = learnt.found[at] as Found;
    const found = plan.isInternal
      ? await sharedWith(sides.now, kept, plan, extendedSignatures(comparison.change.texts))
      : kept;
    notes.push(...found.notes);
    const withCallers = plan.isInternal ? changedWithCallers(sides.now, found.scope, comparison.change) : [];
    const subject = { ...found, spec: plan.spec, packages, withCallers, hints };
    if (found.examples.length + found.guesses.length + found.alone.length > 0)
      targets.push(new CallsTarget(sides, subject, seed, comparison.runs !== 0));
  }
  const { probes = [], modules = [], sandbox = true } = comparison;
  // Inside the sandbox, commands cannot get in each other's way.
  const jobs = sandbox || manifest.vise.jobs === "auto" ? availableParallelism() : manifest.vise.jobs;
  if (modules.length === 0 || probes.length > 0)
    targets.push(...commandTargets(sides, { probes, seed, sandbox, jobs, note: (text) => notes.push(text) }));
  return { targets, notes };
}

/** The local names of the imports whose callers have all changed too. */
function changedWithCallers({ root, top }: SearchTree, scope: CallScope, change: JavaScriptChange): string[] {
  const files = ownFilesOf(root, scope);
  return scope.bindings.flatMap(({ local, from, imported }) =>
    local && hasOnlyChangedCallers(change, relative(top, files.get(from) ?? top), imported) ? local : [],
  );
}

async function learn(old: SearchTree, comparison: TargetsRequest): Promise<Learnt> {
  const { manifest, commit, plans, fromTests, testCommand, env = [], signal, given } = comparison;
  const fuzzed = fuzzedProbes(comparison);
  const passed = [...manifest.env.pass, ...env].map((name) => [name, process.env[name]]);
  const key = digestOf([manifest.setup, manifest.stubs, plans, fuzzed, fromTests?.key, testCommand, passed, given]);
  const file = join(old.side.memory, `examples-${key}.json`);
  const kept = ifPresent(() => readFileSync(file, "utf8"));
  if (kept) return JSON.parse(kept);

  // Probes may leave files that the new side would lack.
  const restore = await old.side.checkpoint();
  const learnt: Learnt = { found: [], notes: given ? [] : await matchOldBaseline(old, { commit, fuzzed, signal }) };
  for (const plan of plans) learnt.found.push(await findExamples(old, plan, fromTests));
  await restore();
  if (old.isCutOff) return learnt;
  writeFileSync(`${file}.draft`, JSON.stringify(learnt));
  renameSync(`${file}.draft`, file);
  return learnt;
}

/** The ids of the [[probe]] tables whose inputs are varied. */
function fuzzedProbes({ manifest, plans, probes = [], modules = [] }: TargetsRequest): string[] {
  const commands = manifest.probe
    .filter(({ id }) => (probes.length > 0 ? probes.includes(id) : modules.length === 0))
    .filter((spec) => declaredObstacleTo(spec) === undefined);
  return [...plans.flatMap(({ spec }) => spec ?? []), ...commands].map(({ id }) => id);
}
