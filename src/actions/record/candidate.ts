import { expandProbes, type Metric, metricsOf, type Probe } from "../../manifest/expand.js";
import { conditionsOf } from "../../manifest/manifest.js";
import { takeFingerprint } from "../../observe/support-commands.js";
import { PLATFORM } from "../../platform.js";
import { changedKeys } from "../../text/order.js";
import { listOf } from "../../text/phrases.js";
import type { Baseline, Declaration, FrozenMetric, FrozenProbe } from "../../verdict/baseline.js";
import { probeDrift } from "../../verdict/drift.js";
import { judgeRecording } from "../../verdict/judge.js";
import type { Judgment } from "../../verdict/judgment.js";
import { alike } from "../../verdict/observation.js";
import { flake, judgePasses } from "../../verdict/runs.js";
import { Passes } from "../passes.js";
import type { Session } from "../session.js";
import { SuitePasses } from "../suite-passes.js";
import { recordTestFiles } from "./test-files.js";

export interface Recording {
  judgment: Judgment;
  /** Only when both passes ran whole and agreed. */
  candidate?: Baseline;
  notes?: string[];
}

/** Runs everything twice, and builds the baseline that this would freeze. It writes nothing. */
export async function recordCandidate(session: Session, previous: Baseline | undefined): Promise<Recording> {
  const { project, manifest, guard } = session;
  const { commit } = guard;
  const passes = new Passes(session);
  const env = await steadyFingerprint(passes);
  if (passes.faults.size === 0) await passes.setUp();

  const suite = new SuitePasses(passes, "record", previous?.probes ?? new Map());
  const notes = manifest.vitest && passes.faults.size === 0 ? await recordTestFiles(suite) : [];
  const inOrder = [...expandProbes(project.root, manifest.probe).values(), ...suite.commands.values()];
  const probes = new Map<string, Declaration>([
    ...inOrder.map((probe) => [probe.id, probe] as const),
    ...suite.inProcess,
  ]);
  const metrics = metricsOf(manifest);
  const judge = (): Judgment => judgeRecording({ probes, metrics, ...passes });
  const sound = (): boolean => [...judge().failures.keys()].every((key) => key === "@incomplete");
  if (passes.faults.size === 0) passes.addFaults(inOrder.map(({ id, problem }) => [id, problem]));

  // The reverse order brings out probes that depend on their neighbours.
  const orders = [inOrder, session.jobs > 1 ? inOrder.toReversed() : inOrder];
  for (const [index, order] of orders.entries()) {
    if (!sound()) break;
    await passes.runProbes(`pass ${index + 1} of 2`, order);
    await passes.inspectTree();
  }
  if (session.jobs > 1 && inOrder.length > 1) await diagnoseInterference(passes, inOrder);
  if (sound() && metrics.size > 0) {
    await passes.runMetrics([...metrics.values(), ...metrics.values()]);
    await passes.inspectTree();
  }

  const judgment = judge();
  if (judgment.exit !== 0) return { judgment };
  const candidate = {
    fingerprint: { ...PLATFORM, ...conditionsOf(manifest), env },
    probes: freezeProbes(probes, passes, commit, previous),
    metrics: freezeMetrics(metrics.values(), passes),
  };
  return { judgment, candidate, notes };
}

/** A fingerprint that varies would make every later gate drift. */
async function steadyFingerprint(passes: Passes): Promise<Map<string, string>> {
  const { lab } = passes.session;
  const first = await takeFingerprint(lab);
  const second = first.failure ? first : await takeFingerprint(lab);
  passes.addFaults([["fingerprint", second.failure]]);
  const varying = first.seen && second.seen ? changedKeys(first.seen, second.seen) : [];
  if (varying.length > 0) {
    const remedy = "use a command that prints the same every time";
    passes.faults.set("fingerprint", { ...flake(`the fingerprint \`${listOf(varying)}\` varies`), remedy });
  }
  return first.seen ?? new Map();
}

/** Probes that disagreed side by side but agree alone are not noisy: they get in each other's way. */
async function diagnoseInterference(passes: Passes, probes: readonly Probe[]): Promise<void> {
  const MOST_TRIED = 20;
  const flakeOf = ({ id }: Probe) => {
    const result = judgePasses(passes.runs.get(id) ?? []);
    return typeof result !== "string" && result.kind === "flake" ? result : undefined;
  };
  const doubted = probes.filter((probe) => !probe.spec.serial && flakeOf(probe)).slice(0, MOST_TRIED);
  if (doubted.length === 0) return;
  const alone = [
    await passes.observe("alone", doubted, { jobs: 1 }),
    await passes.observe("alone", doubted, { jobs: 1 }),
  ];
  for (const probe of doubted) {
    const failure = flakeOf(probe);
    if (!failure || judgePasses(alone.flatMap((runs) => runs.get(probe.id) ?? [])) !== "pass") continue;
    const remedy = `it agrees with itself when run alone, so mark "${probe.spec.id}" with serial = true`;
    passes.faults.set(probe.id, { ...failure, remedy });
  }
}

function freezeProbes(
  probes: ReadonlyMap<string, Declaration>,
  { runs }: Passes,
  commit: string,
  previous: Baseline | undefined,
): Map<string, FrozenProbe> {
  const frozen = new Map<string, FrozenProbe>();
  for (const [id, probe] of probes) {
    const observation = runs.get(id)?.[0]?.seen;
    if (!observation) continue;
    const before = previous?.probes.get(id);
    const unchanged = before && !probeDrift(probe, before) && alike(before.observation, observation);
    const recordedCommit = unchanged ? before.recordedCommit : commit;
    frozen.set(id, { runHash: probe.runHash, deps: probe.deps, source: probe.source, recordedCommit, observation });
  }
  return frozen;
}

function freezeMetrics(metrics: Iterable<Metric>, { readings }: Passes): Map<string, FrozenMetric> {
  const frozen = new Map<string, FrozenMetric>();
  for (const { id, runHash } of metrics) {
    const measurement = readings.get(id)?.[0]?.seen;
    if (measurement) frozen.set(id, { runHash, ...measurement });
  }
  return frozen;
}
