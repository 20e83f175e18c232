import { historyOf, recentEntries } from "../baseline/journal.js";
import { loadBaseline, type StoredBaseline } from "../baseline/load.js";
import { expandProbes, type Metric, metricsOf, type Probe } from "../manifest/expand.js";
import { selectIds } from "../manifest/select.js";
import { PLATFORM } from "../platform.js";
import { type Outcome, outcomeWithDiffs } from "../reply/outcome.js";
import { definitionDrift, probeDrift } from "../verdict/drift.js";
import { judge } from "../verdict/judge.js";
import type { Judgment } from "../verdict/judgment.js";
import { NOTHING_OBSERVED, type Observation } from "../verdict/observation.js";
import { flakyIds, openFlakes, type PastJudgment, rerunRefusal } from "../verdict/rerun-limit.js";
import { judgeRuns, needsConfirming, type Run } from "../verdict/runs.js";
import { checkEnvironment } from "./environment.js";
import { type Moment, momentOf, writeJournal } from "./journal.js";
import { Passes } from "./passes.js";
import type { Session } from "./session.js";

/** One judgment, from reading the baseline to the journal line. Its steps are called in the order they are written. */
export class Trial {
  readonly #stored: StoredBaseline | undefined;
  readonly #passes: Passes;
  readonly #metrics: Map<string, Metric>;
  readonly #moment: Moment;
  readonly #openFlakes: PastJudgment[];
  #probes = new Map<string, Probe>();
  #selection: Set<string> | undefined;

  constructor(
    readonly session: Session,
    readonly selectors: readonly string[] = [],
  ) {
    const { project, manifest, lab } = session;
    this.#stored = loadBaseline(project.root, manifest.document.text);
    this.#passes = new Passes(session);
    this.#metrics = metricsOf(manifest);
    this.#moment = momentOf(session);
    this.#declare();
    lab.spool.stored = this.#stored?.blobs ?? new Set();
    const history = this.#stored ? historyOf(project.root, this.#moment.commit, this.#stored.lockHash) : [];
    this.#openFlakes = openFlakes(history);
    this.#passes.addFaults([["rerun-limit", rerunRefusal(this.#openFlakes)]]);
  }

  /** Checks what concerns every probe, then builds. False means that nothing may run. */
  async prepare(): Promise<boolean> {
    const passes = this.#passes;
    if (!this.#stored || passes.faults.size > 0) return false;
    passes.addFaults(await checkEnvironment(this.session.lab, this.#stored.baseline.fingerprint));
    if (passes.faults.size > 0) return false;
    await passes.setUp();
    if (passes.faults.size > 0) return false;
    // Setup may have made or changed inputs.
    if (this.session.manifest.setup) this.#declare();
    passes.addFaults(this.#selected().map(({ id, problem }) => [id, problem]));
    return true;
  }

  async runProbes({ bail = false } = {}): Promise<void> {
    const passes = this.#passes;
    const frozen = this.#stored?.baseline.probes;
    const expected = ({ id }: Probe): Observation => frozen?.get(id)?.observation ?? NOTHING_OBSERVED;
    let probes = this.#selected().filter((probe) => !probe.problem && !probeDrift(probe, frozen?.get(probe.id)));
    if (bail) probes = this.#hasDrift() ? [] : this.#recentlyFailedFirst(probes);

    const failed = (probe: Probe, run: Run): boolean => judgeRuns(expected(probe), [run]) !== "pass";
    await passes.runProbes("probes", probes, { stopAfter: bail ? failed : undefined });
    const doubted = probes.filter((probe) => needsConfirming(expected(probe), passes.runs.get(probe.id) ?? []));
    await passes.runProbes("confirming", doubted);
    await passes.inspectTree();
  }

  async runMetrics(): Promise<void> {
    if (this.#selection || this.#metrics.size === 0) return;
    const passes = this.#passes;
    const { results } = this.#judge();
    const probesPassed = [...results].every(([id, result]) => result === "pass" || this.#isMetric(id));
    if (!probesPassed || this.#probes.size === 0 || passes.faults.size > 0) return;

    const frozen = this.#stored?.baseline.metrics;
    const metrics = [...this.#metrics.values()].filter((metric) => !definitionDrift(metric, frozen?.get(metric.id)));
    await passes.runMetrics(metrics);
    const undecided = this.#judge().results;
    await passes.runMetrics(metrics.filter(({ id }) => undecided.get(id) === "skipped"));
    await passes.inspectTree();
  }

  conclude(): Promise<Outcome> {
    const { command, project, bytesOf } = this.session;
    const judgment = this.#judge();
    const [lock, partial] = [this.#stored?.lockHash, this.#selection !== undefined];
    if (lock && !judgment.failures.has("rerun-limit")) {
      const watched = flakyIds(this.#openFlakes);
      writeJournal(project.root, { command, judgment, lock, partial, watched, ...this.#moment });
    }
    return outcomeWithDiffs(command, judgment, bytesOf, { lock, partial });
  }

  #declare(): void {
    const { command, project, manifest } = this.session;
    this.#probes = expandProbes(project.root, manifest.probe);
    if (this.selectors.length === 0) return;
    const known = new Set([...this.#probes.keys(), ...(this.#stored?.baseline.probes.keys() ?? [])]);
    this.#selection = selectIds(command, this.selectors, known);
  }

  #selected(): Probe[] {
    return [...this.#probes.values()].filter(({ id }) => this.#selection?.has(id) ?? true);
  }

  #isMetric(id: string): boolean {
    return this.#metrics.has(id) || (this.#stored?.baseline.metrics.has(id) ?? false);
  }

  #hasDrift(): boolean {
    return [...this.#judge().results.values()].some((result) => typeof result !== "string");
  }

  #recentlyFailedFirst(probes: readonly Probe[]): Probe[] {
    const rank = new Map<string, number>();
    for (const { failed = [] } of recentEntries(this.session.project.root, '"failed"')) {
      for (const id of failed) if (!rank.has(id)) rank.set(id, rank.size);
    }
    return probes.toSorted((a, b) => (rank.get(a.id) ?? rank.size) - (rank.get(b.id) ?? rank.size));
  }

  #judge(): Judgment {
    const { runs, readings, faults } = this.#passes;
    return judge({
      baseline: this.#stored?.baseline,
      platform: PLATFORM,
      probes: this.#probes,
      metrics: this.#metrics,
      selection: this.#selection,
      runs,
      readings,
      faults,
    });
  }
}
