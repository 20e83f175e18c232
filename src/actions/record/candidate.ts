import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Metric, metricsOf } from "../../manifest/expand.js";
import { conditionsOf } from "../../manifest/manifest.js";
import { protectedFiles } from "../../manifest/operator-files.js";
import { namesOf, refuseMetrics, selectIds } from "../../manifest/select.js";
import type { Baseline, Declaration } from "../../model/baseline.js";
import { type Failure, forOperator } from "../../model/failure.js";
import { BASELINE_FILES, isAmong, LOCKFILE } from "../../model/paths.js";
import type { Checkout } from "../../run/checkout.js";
import { explainFlakes, run, runMetrics } from "../../run/engine.js";
import { notYetRun, type Pass, type Plan } from "../../run/plan.js";
import type { Probe } from "../../run/probe.js";
import { extend, NO_RESULTS, type Results, withFault } from "../../run/results.js";
import type { Session } from "../../run/session.js";
import { takeFingerprint } from "../../run/support-commands.js";
import { changedKeys } from "../../text/order.js";
import { listOf } from "../../text/phrases.js";
import { PLATFORM } from "../../util/platform.js";
import { unlessModuleExists } from "../../values/serializer-module.js";
import { flake } from "../../verdict/flake-rule.js";
import { judgeRecording } from "../../verdict/judge.js";
import { type Judgment, NOTHING_TO_RECORD } from "../../verdict/judgment.js";
import type { PinTally } from "../../verdict/pins.js";
import { notesOnChangedCode } from "./changed-code.js";
import { unlessSameDefinitions } from "./definitions.js";
import { amend, freezeMetrics, freezeProbes, pinsOf, unlessSameEnvironment } from "./freeze.js";
import { leaksOf } from "./leaks.js";
import { newIds } from "./new-probes.js";
import { explainNoise } from "./noise.js";
import { notesOn } from "./notes.js";
import type { OldCode } from "./old-code.js";

export interface Recording {
  judgment: Judgment;
  /** Only when both passes ran whole and agreed. */
  candidate?: Baseline;
  notes?: readonly string[];
  pins?: PinTally | undefined;
}

interface Scope {
  clean: boolean;
  /** The names of the probes whose entries are replaced. */
  only?: readonly string[] | undefined;
  /** Every entry stays, and the probes that have none are added. */
  onlyNew?: boolean | undefined;
  /** Where the probes run, in place of the working tree. */
  old?: OldCode | undefined;
}

const FINDING: Pass = { stage: "finding the probes", pick: () => [] };

/** The uncommitted files, less those that recording itself writes. A deleted lockfile is no way around the review. */
export function dirtOf({ guard, project }: Session): string[] {
  const isDeletedLockfile = (path: string): boolean => path === LOCKFILE && !existsSync(join(project.root, path));
  return guard.uncommitted.filter((path) => !isAmong(path, BASELINE_FILES) || isDeletedLockfile(path));
}

/** Runs everything twice, and builds the baseline that this would freeze. It writes nothing. */
export async function recordCandidate(
  session: Session,
  previous: Baseline | undefined,
  { clean, only = [], onlyNew = false, old }: Scope,
): Promise<Recording> {
  refuseMetrics(session.command, only, session.manifest);
  const { commit } = old ?? session.guard;
  const amended = only.length > 0 || onlyNew ? previous : undefined;
  const { faults, ...environment } = await surveyEnvironment(session, amended, onlyNew ? "--new" : "--probe");
  const metrics = amended ? new Map<string, Metric>() : metricsOf(session.manifest);
  const isNamed = (id: string, probe: Declaration | undefined): boolean =>
    probe !== undefined && namesOf(id, probe).some((name) => only.includes(name));
  // A named entry whose probe did not run would be removed, so its record counts as much as its declaration.
  const selects = (probe: Probe): boolean =>
    !amended ||
    (onlyNew
      ? !amended.probes.has(probe.id)
      : isNamed(probe.id, probe) || isNamed(probe.id, amended.probes.get(probe.id)));
  const selected = ({ probes }: Results): Map<string, Probe> =>
    new Map([...probes].filter(([, probe]) => plan.selects?.(probe)));
  const namesTestFile = [...(amended?.probes ?? [])].some(([id, entry]) => entry.source && isNamed(id, entry));
  const judge = (results: Results, selection?: ReadonlySet<string>): Judgment =>
    judgeRecording({ ...results, baseline: previous, probes: selected(results), metrics, selection });
  const isSound = (results: Results): boolean =>
    [...judge(results).failures.keys()].every((key) => key === "@incomplete");

  let plan: Plan = {
    purpose: "record",
    recorded: previous?.probes ?? new Map(),
    selects,
    sources: (declared) => (amended && !onlyNew && !namesTestFile && areAllAmong(only, declared) ? [] : undefined),
    passes: [
      { stage: "pass 1 of 2", pick: (probes, results) => (isSound(results) ? notYetRun(probes, results) : []) },
      // Where probes run side by side, the reverse order brings out those that depend on their neighbours.
      {
        stage: "pass 2 of 2",
        pick: (probes, results) => (!isSound(results) ? [] : session.jobs > 1 ? probes.toReversed() : probes),
      },
    ],
  };
  let results = await run(session, old ? { ...plan, passes: [FINDING] } : plan, extend(NO_RESULTS, { faults }));
  const known = [...results.probes, ...(amended?.probes ?? [])];
  // What a probe does on today's code is no reason not to record it on the old.
  if (old)
    results = { ...results, faults: new Map([...results.faults].filter(([id]) => isFaultOfDefinition(id, results))) };
  let selection = new Set<string>();
  if (amended && results.faults.size === 0) {
    selection = onlyNew ? newIds(session, amended, results) : selectIds(session.command, only, known);
    if (selection.size === 0) return { judgment: NOTHING_TO_RECORD, candidate: amended };
  }

  const declared = results.probes;
  let checkout: Checkout = session;
  if (old && results.faults.size === 0) {
    const own = selected(results);
    checkout = await old.open(own);
    plan = planFor(own, plan);
    results = await run(checkout, plan);
    if (results.faults.size === 0) results = withFault(results, "@at", unlessSameDefinitions(own, results.probes));
  }

  results = extend(results, { faults: explainNoise(results, session.bytesOf) });
  results = await explainFlakes(checkout, plan, results);
  if (isSound(results)) results = await runMetrics(checkout, [...metrics.values(), ...metrics.values()], results);
  const judgment = judge(results, selection);
  if (judgment.exit !== 0) return { judgment: session.secrets.masked(judgment) };

  const probes = selected(results);
  const recorded = {
    ...environment,
    probes: freezeProbes(probes, results, { commit, clean, previous }),
    metrics: freezeMetrics(metrics.values(), results),
  };
  const candidate = amended ? amend(amended, recorded, selection) : recorded;
  for (const { pin } of probes.values()) for (const bytes of pin?.bytes.values() ?? []) session.outputs.hold(bytes);
  const leaking = extend(results, { faults: leaksOf(recorded, session) });
  if (leaking.faults.size > 0) return { judgment: session.secrets.masked(judge(leaking, selection)) };
  const added =
    previous && !old
      ? [...recorded.probes].filter(([id, { pin }]) => !pin && !previous.probes.has(id)).map(([id]) => id)
      : [];
  return {
    judgment,
    candidate,
    notes: [
      ...results.notes,
      ...notesOn(recorded, { ...session, project: checkout.project }),
      ...(added.length > 0 ? await notesOnChangedCode(session, added, declared) : []),
    ],
    pins: pinsOf(candidate, results),
  };
}

function isFaultOfDefinition(key: string, { probes }: Results): boolean {
  const probe = probes.get(key);
  return probe === undefined || probe.problem !== undefined;
}

/** Old code may declare other probes, such as the cases that it had then. */
function planFor(probes: Results["probes"], plan: Plan): Plan {
  const files = new Set([...probes.values()].flatMap(({ source }) => source?.file ?? []));
  const recorded = new Map([...plan.recorded].filter(([id]) => probes.has(id)));
  return { ...plan, recorded, selects: ({ id }) => probes.has(id), sources: () => [...files] };
}

function areAllAmong(names: readonly string[], probes: Results["probes"]): boolean {
  const known = new Set([...probes].flatMap(([id, probe]) => namesOf(id, probe)));
  return names.every((name) => known.has(name));
}

/** What a baseline says of every probe at once, and why it cannot be frozen, if it cannot. */
async function surveyEnvironment(
  { project, manifest, runner }: Session,
  amended: Baseline | undefined,
  flag: string,
): Promise<Pick<Baseline, "fingerprint" | "protected"> & Pick<Results, "faults">> {
  const first = await takeFingerprint(runner);
  const second = first.failure ? first : await takeFingerprint(runner);
  const env = first.seen ?? new Map<string, string>();
  const fingerprint = { ...PLATFORM, ...conditionsOf(manifest), env };
  const { hashes, idle } = protectedFiles(project.root, manifest);

  let results = withFault(NO_RESULTS, "fingerprint", second.failure ?? unlessSteady(env, second.seen));
  if (idle.length > 0) {
    const failure = forOperator(`protect matches no file: ${listOf(idle)}`, "correct or remove that pattern");
    results = withFault(results, "@protect", failure);
  }
  const { serializers } = manifest.values;
  if (serializers) results = withFault(results, "@values", unlessModuleExists(project.root, serializers));
  if (amended && results.faults.size === 0) {
    results = withFault(results, "fingerprint", unlessSameEnvironment(amended, fingerprint, flag));
  }
  return { fingerprint, protected: hashes, faults: results.faults };
}

/** A fingerprint that varies would make every later gate drift. */
function unlessSteady(first: ReadonlyMap<string, string>, second: ReadonlyMap<string, string>): Failure | undefined {
  const varying = changedKeys(first, second);
  const remedy = "use a command that prints the same every time";
  return varying.length > 0 ? { ...flake(`the fingerprint \`${listOf(varying)}\` varies`), remedy } : undefined;
}
