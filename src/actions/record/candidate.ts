import { existsSync } from "node:fs";
import { join } from "node:path";
import { expandProbes, type Metric, metricsOf } from "../../manifest/expand.js";
import { conditionsOf } from "../../manifest/manifest.js";
import { protectedFiles } from "../../manifest/protect.js";
import { namesOf, selectIds } from "../../manifest/select.js";
import type { Baseline, Declaration } from "../../model/baseline.js";
import { forOperator } from "../../model/failure.js";
import { BASELINE_FILES, isAmong, LOCKFILE } from "../../model/paths.js";
import { PLATFORM } from "../../run/environment.js";
import type { Session } from "../../run/session.js";
import { takeFingerprint } from "../../run/support-commands.js";
import { changedKeys } from "../../text/order.js";
import { listOf } from "../../text/phrases.js";
import { judgeRecording } from "../../verdict/judge.js";
import type { Judgment } from "../../verdict/judgment.js";
import type { PinTally } from "../../verdict/pins.js";
import { flake } from "../../verdict/runs.js";
import { Passes } from "../passes.js";
import { SuitePasses } from "../suite-passes.js";
import { amend, unlessSameEnvironment } from "./amend.js";
import { freezeMetrics, freezeProbes, pinsOf } from "./freeze.js";
import { diagnoseInterference } from "./interference.js";
import { diagnoseNoise, familiesOf } from "./noise.js";
import { recordTestFiles } from "./test-files.js";

export interface Recording {
  judgment: Judgment;
  /** Only when both passes ran whole and agreed. */
  candidate?: Baseline;
  notes?: string[];
  pins?: PinTally | undefined;
}

/** The uncommitted files, less those that recording itself writes. A deleted lockfile is no way around the review. */
export function dirtOf({ guard, project }: Session): string[] {
  const isDeletedLockfile = (path: string): boolean => path === LOCKFILE && !existsSync(join(project.root, path));
  return guard.uncommitted.filter((path) => !isAmong(path, BASELINE_FILES) || isDeletedLockfile(path));
}

/** Runs everything twice, and builds the baseline that this would freeze. It writes nothing. */
export async function recordCandidate(
  session: Session,
  previous: Baseline | undefined,
  { clean, only = [] }: { clean: boolean; only?: readonly string[] | undefined },
): Promise<Recording> {
  const { project, manifest, guard, runner } = session;
  const { commit } = guard;
  const passes = new Passes(session);
  const env = await steadyFingerprint(passes);
  const guarded = protectedFiles(project.root, manifest);
  if (guarded.idle.length > 0) {
    passes.faults.set(
      "@protect",
      forOperator(`protect matches no file: ${listOf(guarded.idle)}`, "correct or remove that pattern"),
    );
  }
  const fingerprint = { ...PLATFORM, ...conditionsOf(manifest), env };
  const amended = only.length > 0 ? previous : undefined;
  if (amended && passes.faults.size === 0)
    passes.addFaults([["fingerprint", unlessSameEnvironment(amended, fingerprint)]]);
  if (passes.faults.size === 0) await passes.setUp();

  const suite = new SuitePasses(passes, "record", previous?.probes ?? new Map());
  const wanted = (id: string): boolean => !amended || namesOf(id).some((name) => only.includes(name));
  const declared = [...expandProbes(project.root, manifest).values()];
  const inManifest = new Set(declared.flatMap(({ id }) => namesOf(id)));
  const needsVitest = manifest.vitest && (!amended || only.some((name) => !inManifest.has(name)));
  const notes = needsVitest && passes.faults.size === 0 ? await recordTestFiles(suite, wanted) : [];
  const inOrder = [...declared, ...suite.commands.values()].filter(({ id }) => wanted(id));
  const probes = new Map<string, Declaration>([
    ...inOrder.map((probe) => [probe.id, probe] as const),
    ...[...suite.inProcess].filter(([id]) => wanted(id)),
  ]);
  const known = new Set([...declared.map(({ id }) => id), ...probes.keys(), ...(amended?.probes.keys() ?? [])]);
  const selection = amended && passes.faults.size === 0 ? selectIds(session.command, only, known) : new Set<string>();
  const metrics = amended ? new Map<string, Metric>() : metricsOf(manifest);
  const judge = (): Judgment => judgeRecording({ baseline: previous, probes, metrics, selection, ...passes });
  const sound = (): boolean => [...judge().failures.keys()].every((key) => key === "@incomplete");
  if (passes.faults.size === 0) passes.addFaults(inOrder.map(({ id, problem }) => [id, problem]));

  // Where probes run side by side, the reverse order brings out those that depend on their neighbours.
  const orders = [inOrder, session.jobs > 1 ? inOrder.toReversed() : inOrder];
  for (const [index, order] of orders.entries()) {
    if (!sound()) break;
    await passes.runProbes(`pass ${index + 1} of 2`, order);
    await passes.inspectTree();
  }
  const noisy = diagnoseNoise(passes, familiesOf(inOrder, suite));
  const unexplained = inOrder.filter(({ id, pin }) => !pin && !noisy.has(id));
  if (session.jobs > 1 && inOrder.length > 1) await diagnoseInterference(passes, unexplained);
  if (sound() && metrics.size > 0) {
    await passes.runMetrics([...metrics.values(), ...metrics.values()]);
    await passes.inspectTree();
  }

  const judgment = judge();
  if (judgment.exit !== 0) return { judgment };
  const recorded = {
    fingerprint,
    probes: freezeProbes(probes, passes, { commit, clean, previous }),
    protected: guarded.hashes,
    metrics: freezeMetrics(metrics.values(), passes),
  };
  const candidate = amended ? amend(amended, recorded, selection) : recorded;
  for (const { pin } of inOrder) for (const bytes of pin?.bytes.values() ?? []) runner.outputs.hold(bytes);
  return { judgment, candidate, notes, pins: pinsOf(candidate, passes) };
}

/** A fingerprint that varies would make every later gate drift. */
async function steadyFingerprint(passes: Passes): Promise<Map<string, string>> {
  const { runner } = passes.session;
  const first = await takeFingerprint(runner);
  const second = first.failure ? first : await takeFingerprint(runner);
  passes.addFaults([["fingerprint", second.failure]]);
  const varying = first.seen && second.seen ? changedKeys(first.seen, second.seen) : [];
  if (varying.length > 0) {
    const remedy = "use a command that prints the same every time";
    passes.faults.set("fingerprint", { ...flake(`the fingerprint \`${listOf(varying)}\` varies`), remedy });
  }
  return first.seen ?? new Map();
}
