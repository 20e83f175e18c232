import { historyOf, recentFailures } from "../baseline/journal.js";
import { loadBaseline, type StoredBaseline } from "../baseline/load.js";
import { mayHaveBuild } from "../manifest/builds.js";
import { type Metric, metricsOf } from "../manifest/expand.js";
import { refuseMetrics, selectIds } from "../manifest/select.js";
import type { Baseline, Declaration } from "../model/baseline.js";
import { NOTHING_OBSERVED, type Observation } from "../model/observation.js";
import type { Run } from "../model/run.js";
import { type Outcome, outcomeWithDiffs } from "../reply/outcome.js";
import { declare, runMetrics, runProbes, setUp } from "../run/engine.js";
import { checkEnvironment } from "../run/environment.js";
import { notYetRun, type Plan } from "../run/plan.js";
import type { Probe } from "../run/probe.js";
import { type Additions, extend, NO_RESULTS, type Results } from "../run/results.js";
import type { Session } from "../run/session.js";
import { NODE_MAJOR, PLATFORM } from "../util/platform.js";
import { definitionDrift, probeDrift } from "../verdict/drift.js";
import { judgeRuns, needsConfirming } from "../verdict/flake-rule.js";
import { judge } from "../verdict/judge.js";
import type { Judgment } from "../verdict/judgment.js";
import { tallyPins } from "../verdict/pins.js";
import { flakyIds, openFlakes, type PastJudgment, rerunRefusal } from "../verdict/rerun-limit.js";
import { type RepoState, repoStateOf, writeJournal } from "./journal.js";

/**
 * One judgment, from reading the baseline to the journal line. The CLI calls its steps in the order they are written.
 * The reporter does too, but adds the test files' results from its own run.
 */
export class GateRun {
  readonly recorded: Baseline["probes"];
  /** How the tools that ran the probes differ from the recorded ones, under `on_mismatch = "replay"`. */
  readonly toolChanges = new Set<string>();
  readonly #stored: StoredBaseline | undefined;
  readonly #metrics: Map<string, Metric>;
  readonly #repoState: RepoState;
  readonly #openFlakes: PastJudgment[];
  #results = NO_RESULTS;
  #selection: ReadonlySet<string> | undefined;
  #narrowed = false;

  constructor(
    readonly session: Session,
    readonly selectors: readonly string[] = [],
  ) {
    const { project, manifest, outputs } = session;
    this.#stored = loadBaseline(project.root, manifest.document.text);
    this.recorded = this.#stored?.baseline.probes ?? new Map();
    this.#metrics = metricsOf(manifest);
    this.#repoState = repoStateOf(session);
    this.#declare();
    outputs.stored = this.#stored?.blobs ?? new Set();
    const history = this.#stored ? historyOf(project.root, this.#repoState.commit, this.#stored.lockHash) : [];
    this.#openFlakes = openFlakes(history);
    this.add({ faults: [["rerun-limit", rerunRefusal(this.#openFlakes)]] });
  }

  get lockHash(): string | undefined {
    return this.#stored?.lockHash;
  }

  get results(): Results {
    return this.#results;
  }

  add(more: Additions): void {
    this.#results = extend(this.#results, more);
  }

  /** For a run that was narrowed on purpose. The rest counts as not run, so the verdict is at best partial. */
  narrowTo(ids: ReadonlySet<string>): void {
    this.#selection = ids;
    this.#narrowed = true;
  }

  /** Checks what concerns every probe, then builds. False means that nothing may run. */
  async prepare(): Promise<boolean> {
    if (!this.#stored || this.#results.faults.size > 0) return false;
    const { faults, toolChanges } = await checkEnvironment(this.session.runner, this.#stored.baseline);
    this.add({ faults });
    for (const change of toolChanges) this.toolChanges.add(change);
    this.#results = await setUp(this.session, this.#results);
    if (this.#results.faults.size > 0) return false;
    if (this.session.manifest.setup) this.#declare();
    return true;
  }

  async runProbes({ bail = false } = {}): Promise<void> {
    this.#results = await runProbes(this.session, this.#plan(bail), this.#results);
  }

  async runMetrics(): Promise<void> {
    if (this.#selection || this.#metrics.size === 0 || this.#results.faults.size > 0) return;
    const frozen = this.#stored?.baseline.metrics;
    const probes = [...this.#judge().results].filter(([id]) => !this.#metrics.has(id) && !frozen?.has(id));
    if (probes.length === 0 || probes.some(([, result]) => result !== "pass")) return;

    const metrics = [...this.#metrics.values()].filter((metric) => !definitionDrift(metric, frozen?.get(metric.id)));
    this.#results = await runMetrics(this.session, metrics, this.#results);
    const { results } = this.#judge();
    const unconfirmed = metrics.filter(({ id }) => results.get(id) === "skipped");
    this.#results = await runMetrics(this.session, unconfirmed, this.#results);
  }

  /** The verdict on the results so far, fit to be shown. A green one has nothing to mask. */
  judge(results = this.#results): Judgment {
    const judgment = this.#judge(results);
    return judgment.exit === 0 ? judgment : this.session.secrets.masked(judgment);
  }

  #judge({ probes, runs, readings, faults, searched } = this.#results): Judgment {
    const unsearched = this.session.kinds.some(({ name, search }) => search && !searched.includes(name));
    // Where their files have not run, the recorded probes are not gone.
    const presumed = unsearched ? [...this.recorded].filter(([, { source }]) => source) : [];
    return judge({
      baseline: this.#stored?.baseline,
      platform: PLATFORM,
      node: NODE_MAJOR,
      toolChanges: [...this.toolChanges],
      probes: new Map<string, Declaration>([...probes, ...presumed]),
      metrics: this.#metrics,
      selection: this.#selection,
      narrowed: this.#narrowed,
      unsearched,
      runs,
      readings,
      faults,
    });
  }

  async conclude({ journaled = true } = {}): Promise<Outcome> {
    const { command, project, bytesOf } = this.session;
    await this.#doubtBuild();
    const judgment = this.judge();
    const [lock, partial] = [this.lockHash, this.#selection !== undefined];
    if (journaled && lock && !judgment.failures.has("rerun-limit")) {
      const watched = flakyIds(this.#openFlakes);
      writeJournal(project.root, { command, judgment, lock, partial, watched, ...this.#repoState });
    }
    const pins = new Map(
      [...this.recorded].flatMap(([id, { pin }]) => (pin ? [[id, pin.accepted === true] as const] : [])),
    );
    return outcomeWithDiffs(command, judgment, bytesOf, {
      lock,
      partial,
      pins: pins.size > 0 ? tallyPins(pins, judgment) : undefined,
    });
  }

  /** Only after the probes have run, since one of them may be what builds. */
  async #doubtBuild(): Promise<void> {
    const { manifest, project, guard } = this.session;
    if (manifest.setup || !mayHaveBuild(project.root, guard.files) || this.#judge().exit !== 0) return;
    const { unbuiltChange } = await import("./unbuilt-change.js");
    this.add({ faults: [["@build", await unbuiltChange(this.session, this.recorded)]] });
  }

  #declare(): void {
    this.#results = declare(this.session, this.recorded, this.#results);
    if (this.selectors.length === 0) return;
    refuseMetrics(this.session.command, this.selectors, this.session.manifest);
    const known = [...this.#results.probes, ...this.recorded];
    this.#selection = selectIds(this.session.command, this.selectors, known);
  }

  /** Each probe that has not drifted runs once, and a mismatch runs again. A new one runs to show its value. */
  #plan(bail: boolean): Plan {
    const { recorded } = this;
    const selection = this.#selection;
    const expected = (id: string): Observation => recorded.get(id)?.observation ?? NOTHING_OBSERVED;
    const isSound = (probe: Probe): boolean => !probeDrift(probe, recorded.get(probe.id));
    const first = (probes: readonly Probe[], results: Results): Probe[] => {
      const unrun = notYetRun(probes, results).filter((probe) => !recorded.has(probe.id) || isSound(probe));
      return bail ? this.#orderForBail(unrun, results) : unrun;
    };
    const doubted = (probes: readonly Probe[], { runs }: Results): Probe[] =>
      probes.filter(({ id }) => needsConfirming(expected(id), runs.get(id) ?? [])).filter(isSound);
    // An unmet pin is expected, and stopping there would hide a regression behind it.
    const failed = ({ id }: Probe, run: Run): boolean =>
      recorded.get(id)?.pin?.accepted !== false && judgeRuns(expected(id), [run]) !== "pass";
    return {
      purpose: "replay",
      recorded,
      selects: selection && (({ id }) => selection.has(id)),
      sources: selection && (() => [...new Set([...selection].flatMap((id) => recorded.get(id)?.source?.file ?? []))]),
      passes: [
        { stage: "probes", pick: first, stopAfter: bail ? failed : undefined },
        { stage: "confirming", pick: doubted },
      ],
    };
  }

  /** None, once something has failed. Otherwise those that failed lately come first. */
  #orderForBail(probes: readonly Probe[], results: Results): Probe[] {
    if ([...this.#judge(results).results.values()].some((result) => typeof result !== "string")) return [];
    const rank = new Map(recentFailures(this.session.project.root).map((id, index) => [id, index]));
    return probes.toSorted((a, b) => (rank.get(a.id) ?? rank.size) - (rank.get(b.id) ?? rank.size));
  }
}
