import { existsSync } from "node:fs";
import { join } from "node:path";
import { isLockfileDeleted, RESTORE_LOCKFILE } from "../../baseline/deleted.js";
import { ignoredBaseline } from "../../baseline/ignored.js";
import { historyOf, type JournalEntry, recentEntries } from "../../baseline/journal.js";
import { loadBaseline, type StoredBaseline } from "../../baseline/load.js";
import { findProject, type Project } from "../../git/project.js";
import { metricsOf } from "../../manifest/expand.js";
import { type Manifest, readManifest, readProposals } from "../../manifest/manifest.js";
import type { Baseline } from "../../model/baseline.js";
import type { Failure } from "../../model/failure.js";
import { LOCKFILE, MANIFEST } from "../../model/paths.js";
import { kindsOf } from "../../probes/kinds.js";
import { editedProbeFiles, presumedTestProbes } from "../../probes/vitest/without-running.js";
import { CommandRunner } from "../../process/command-runner.js";
import { type Envelope, envelope, type Next } from "../../reply/envelope.js";
import { refusalOf } from "../../reply/errors.js";
import { explain } from "../../reply/outcome.js";
import { declare } from "../../run/engine.js";
import { checkEnvironment } from "../../run/environment.js";
import type { CommonOptions } from "../../run/options.js";
import { extend, NO_RESULTS, type Results } from "../../run/results.js";
import { listOf } from "../../text/phrases.js";
import { thisBuild } from "../../util/build-info.js";
import { PLATFORM } from "../../util/platform.js";
import { judge } from "../../verdict/judge.js";
import { isOnlyMoved, MOVED } from "../../verdict/move-failures.js";
import { RULINGS } from "../../verdict/precedence.js";
import { openFlakes, rerunRefusal } from "../../verdict/rerun-limit.js";
import { outdatedProbes } from "./outdated.js";

export type ProjectState =
  | "no-git"
  | "not-initialized"
  | "unrecorded"
  | "ready"
  | "harness-error"
  | "environment-drift"
  | "baseline-drift"
  | "rerun-refused";

interface FileStatus {
  present: boolean;
  valid: boolean;
  probes: number;
  metrics: number;
  error?: string;
}

export interface StatusReply extends Envelope {
  state: ProjectState;
  manifest: FileStatus;
  lock: FileStatus & {
    hash?: string;
    fingerprint_match?: boolean;
    drift?: string[];
    /** Probes of which recording again would see more, since they were recorded under older rules. */
    outdated?: { count: number; ids: string[] };
    /** What git would leave out of a commit of the baseline, and the remedy. */
    ignored?: string;
  };
  /** Test files with probes that differ from when the baseline was committed. Only a run can tell whose code that changed. */
  edited_probe_files?: string[];
  pending_proposals: number;
  proposal_error?: string;
  /** The last five judgments, oldest first. */
  journal?: JournalEntry[];
  tool: { version: string; revision?: string };
}

interface Situation extends Next {
  state: ProjectState;
}

const MOST_DRIFT = 20;

/** The whole situation. It takes no lock, runs no probe, and its exit is always 0. */
export async function status(options: CommonOptions = {}): Promise<StatusReply> {
  const { version, revision } = thisBuild();
  const absent = { present: false, valid: false, probes: 0, metrics: 0 };
  const facts: Facts = { manifest: { ...absent }, lock: { ...absent }, pending_proposals: 0 };
  const { state, action, detail } = await survey(facts, options).catch((error): Situation => {
    const { key, failure } = refusalOf(error);
    if (key !== "@git") return situation("harness-error", failure);
    return { state: "no-git", action: "record_first", detail: explain(failure) };
  });
  return { ...envelope("status", action, detail), state, ...facts, tool: { version, ...(revision && { revision }) } };
}

/** The part of the reply that the survey fills in, as far as it gets. */
type Facts = Pick<
  StatusReply,
  "manifest" | "lock" | "pending_proposals" | "proposal_error" | "journal" | "edited_probe_files"
>;

async function survey(facts: Facts, options: CommonOptions): Promise<Situation> {
  const project = await findProject("status", options.cwd);
  const { root } = project;
  facts.manifest.present = existsSync(join(root, MANIFEST));
  facts.lock.present = existsSync(join(root, LOCKFILE));
  const proposals = attempt(
    () => readProposals(root),
    (error) => (facts.proposal_error = error),
  );
  facts.pending_proposals = proposals?.length ?? 0;
  const journal = lastFive(root);
  if (journal.length > 0) facts.journal = journal;

  const noteManifestError = (error: string): string => (facts.manifest.error = error);
  const manifest = attempt(() => readManifest(root), noteManifestError);
  const stored = attempt(
    () => loadBaseline(root, manifest?.document.text ?? ""),
    (error) => (facts.lock.error = error),
  );
  const kinds = manifest ? await kindsOf(manifest) : [];
  const declareFor = (manifest: Manifest, recorded: Baseline["probes"]): Results["probes"] =>
    declare({ project, manifest, kinds }, recorded).probes;
  const probes =
    manifest && attempt(() => declareFor(manifest, stored?.baseline.probes ?? new Map()), noteManifestError);
  if (probes) Object.assign(facts.manifest, { valid: true, probes: probes.size, metrics: manifest.metric.length });
  if (stored) {
    const { probes, metrics } = stored.baseline;
    Object.assign(facts.lock, { valid: true, probes: probes.size, metrics: metrics.size });
  }

  const ignored = manifest && (await ignoredBaseline(root, stored?.blobs));
  if (ignored) facts.lock.ignored = `${ignored.cause}; ${ignored.remedy}`;

  const error = facts.manifest.error ?? facts.lock.error;
  if (error) return { state: "harness-error", action: "human", detail: error };
  if (!manifest || !probes) {
    if (!stored)
      return { state: "not-initialized", action: "record_first", detail: "run `vise init`, then declare probes" };
    return { state: "harness-error", action: "human", detail: `${MANIFEST} is missing; restore it from git` };
  }
  if (!stored) {
    if (await isLockfileDeleted(root)) return { state: "unrecorded", action: "record_first", detail: RESTORE_LOCKFILE };
    const detail = `${probes.size === 0 && !manifest.vitest ? `declare a probe in ${MANIFEST}, ` : ""}commit, then run \`vise record\``;
    return { state: "unrecorded", action: "record_first", detail };
  }
  const edited = await editedProbeFiles(project, stored.baseline);
  if (edited.length > 0) facts.edited_probe_files = edited.slice(0, MOST_DRIFT);
  // Where a recording would be refused, it would see nothing more.
  const afresh = (): Results["probes"] => attempt(() => declareFor(manifest, new Map()), String) ?? probes;
  const outdated = outdatedProbes(stored.baseline.probes, probes, afresh);
  if (outdated.length > 0) facts.lock.outdated = { count: outdated.length, ids: outdated.slice(0, MOST_DRIFT) };
  return compare(facts.lock, { project, manifest, probes, stored }, options);
}

interface Recorded {
  project: Project;
  manifest: Manifest;
  probes: Results["probes"];
  stored: StoredBaseline;
}

async function compare(lock: Facts["lock"], recorded: Recorded, { signal }: CommonOptions): Promise<Situation> {
  const { project, manifest, probes, stored } = recorded;
  const { baseline, lockHash } = stored;
  lock.hash = lockHash;
  const runner = new CommandRunner({ project, manifest, signal });
  const { faults: drifted, toolChanges } = await checkEnvironment(runner, baseline).finally(() => runner.close());
  lock.fingerprint_match = !drifted.has("fingerprint") && toolChanges.length === 0;

  const problems = [...probes.values()].map(({ id, problem }) => [id, problem] as const);
  const { faults, runs, readings } = extend(NO_RESULTS, { faults: [...drifted, ...problems] });
  const { failures } = judge({
    baseline,
    platform: PLATFORM,
    toolChanges,
    probes: new Map([...probes, ...(manifest.vitest ? presumedTestProbes(project.root, baseline) : [])]),
    metrics: metricsOf(manifest),
    faults,
    runs,
    readings,
  });
  const folded = new Map([...failures].map(([key, failure]) => [isOnlyMoved(failure) ? MOVED : key, failure]));
  const drift = [...folded].filter(([key]) => key !== "@incomplete");
  if (drift.length > 0) {
    lock.drift = drift.slice(0, MOST_DRIFT).map(([key, { cause }]) => `${key}: ${cause}`);
    if (drift.length > MOST_DRIFT) lock.drift.push(`+${drift.length - MOST_DRIFT} more`);
  }

  const refusal = rerunRefusal(openFlakes(historyOf(project.root, project.head ?? "", lockHash)));
  const environment = faults.get("fingerprint");
  if (environment) return situation("environment-drift", environment);
  if (drift[0]) return situation("baseline-drift", drift[0][1], `${drift[0][0]}: `);
  if (refusal) return situation("rerun-refused", refusal);
  const caveat =
    toolChanges.length > 0 ? `; a mismatch will need a person, since the tools differ: ${listOf(toolChanges)}` : "";
  return { state: "ready", action: "proceed", detail: `run \`vise gate\` after each change${caveat}` };
}

function situation(state: ProjectState, failure: Failure, subject = ""): Situation {
  return { state, action: RULINGS[failure.kind].action, detail: subject + explain(failure) };
}

function attempt<Value>(read: () => Value, onError: (error: string) => void): Value | undefined {
  try {
    return read();
  } catch (error) {
    onError(explain(refusalOf(error).failure));
    return undefined;
  }
}

function lastFive(root: string): JournalEntry[] {
  const entries: JournalEntry[] = [];
  for (const entry of recentEntries(root)) if (entries.unshift(entry) === 5) break;
  return entries;
}
