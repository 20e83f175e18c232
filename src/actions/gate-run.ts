import { historyOf, recentFailures } from "../baseline/journal.js";
import { loadBaseline, type StoredBaseline } from "../baseline/load.js";
import { type CommandProbe, expandProbes, type Metric, metricsOf } from "../manifest/expand.js";
import { selectIds } from "../manifest/select.js";
import type { Baseline, Declaration } from "../model/baseline.js";
import { NOTHING_OBSERVED, type Observation } from "../model/observation.js";
import type { Run } from "../model/run.js";
import type { Testimony } from "../probes/vitest/suite-results.js";
import { type Outcome, outcomeWithDiffs } from "../reply/outcome.js";
import { checkEnvironment, PLATFORM } from "../run/environment.js";
import type { Session } from "../run/session.js";
import { definitionDrift, probeDrift } from "../verdict/drift.js";
import { judge } from "../verdict/judge.js";
import type { Judgment } from "../verdict/judgment.js";
import { tallyPins } from "../verdict/pins.js";
import { flakyIds, openFlakes, type PastJudgment, rerunRefusal } from "../verdict/rerun-limit.js";
import { judgeRuns, needsConfirming } from "../verdict/runs.js";
import { type RepoState, repoStateOf, writeJournal } from "./journal.js";
import { Passes } from "./passes.js";
import { SuitePasses } from "./suite-passes.js";

/**
 * One judgment, from reading the baseline to the journal line. The CLI calls its steps in the order they are written.
 * The reporter does too, but brings the test files' results from its own run.
 */
export class GateRun {
  readonly passes: Passes;
  readonly suite: SuitePasses;
  readonly frozen: Baseline["probes"];
  readonly #stored: StoredBaseline | undefined;
  readonly #metrics: Map<string, Metric>;
  readonly #moment: RepoState;
  readonly #openFlakes: PastJudgment[];
  #manifestProbes = new Map<string, CommandProbe>();
  #selection: Set<string> | undefined;
  #narrowed = false;
  #heardSuite = false;

  constructor(
    readonly session: Session,
    readonly selectors: readonly string[] = [],
  ) {
    const { project, manifest, runner } = session;
    this.#stored = loadBaseline(project.root, manifest.document.text);
    this.frozen = this.#stored?.baseline.probes ?? new Map();
    this.passes = new Passes(session);
    this.suite = new SuitePasses(this.passes, "gate", this.frozen);
    this.#metrics = metricsOf(manifest);
    this.#moment = repoStateOf(session);
    this.#declare();
    runner.outputs.stored = this.#stored?.blobs ?? new Set();
    const history = this.#stored ? historyOf(project.root, this.#moment.commit, this.#stored.lockHash) : [];
    this.#openFlakes = openFlakes(history);
    this.passes.addFaults([["rerun-limit", rerunRefusal(this.#openFlakes)]]);
  }

  get lockHash(): string | undefined {
    return this.#stored?.lockHash;
  }

  /** Checks what concerns every probe, then builds. False means that nothing may run. */
  async prepare(): Promise<boolean> {
    const { passes } = this;
    if (!this.#stored || passes.faults.size > 0) return false;
    passes.addFaults(await checkEnvironment(this.session.runner, this.#stored.baseline));
    if (passes.faults.size > 0) return false;
    await passes.setUp();
    if (passes.faults.size > 0) return false;
    // Setup may have made or changed inputs.
    if (this.session.manifest.setup) this.#declare();
    return true;
  }

  async runTestFiles(): Promise<void> {
    const files = this.#selection && this.suite.filesOf(this.#selection);
    if (!this.session.manifest.vitest || files?.length === 0) return;
    const testimony = await this.suite.run("test files", files);
    if (testimony) this.hear(testimony);
  }

  /** Takes the first run of the test files. `judged` is given when that run was narrowed on purpose. */
  hear(testimony: Testimony, judged?: (commands: Iterable<string>) => Set<string>): void {
    this.#heardSuite = true;
    this.suite.admit(testimony, (id) => this.#isSelected(id));
    if (!judged) return;
    this.#selection = judged(this.suite.commands.keys());
    this.#narrowed = true;
  }

  /** Takes the test files' declarations from shards, which also ran and confirmed them. */
  hearDeclared(declared: ReadonlyMap<string, Declaration>): void {
    this.#heardSuite = true;
    for (const [id, declaration] of declared) this.suite.inProcess.set(id, declaration);
  }

  async confirmTestFiles(): Promise<void> {
    const { suite, passes } = this;
    const sound = [...suite.inProcess].filter(
      ([id, probe]) => this.#isSelected(id) && !probeDrift(probe, this.frozen.get(id)),
    );
    const ids = sound.map(([id]) => id);
    await suite.rerun(
      "in the pinned environment",
      ids.filter((id) => !passes.runs.has(id)),
    );
    await suite.rerun(
      "confirming",
      ids.filter((id) => this.#isDoubted(id)),
    );
  }

  async runCommands({ bail = false } = {}): Promise<void> {
    const { passes } = this;
    const selected = [...this.#commands().values()].filter(({ id }) => this.#isSelected(id));
    passes.addFaults(selected.map(({ id, problem }) => [id, problem]));
    let probes = selected.filter((probe) => !probe.problem && !probeDrift(probe, this.frozen.get(probe.id)));
    if (bail) probes = this.#hasFailed() ? [] : this.#recentlyFailedFirst(probes);

    const failed = ({ id }: CommandProbe, run: Run): boolean =>
      // An unmet pin is expected, and stopping there would hide a regression behind it.
      !this.#isOpenPin(id) && judgeRuns(this.#expected(id), [run]) !== "pass";
    await passes.runProbes("probes", probes, { stopAfter: bail ? failed : undefined });
    await passes.runProbes(
      "confirming",
      probes.filter(({ id }) => this.#isDoubted(id)),
    );
    if (probes.length > 0 || !this.#heardSuite) await passes.inspectTree();
  }

  async runMetrics(): Promise<void> {
    if (this.#selection || this.#metrics.size === 0) return;
    const { passes } = this;
    const frozen = this.#stored?.baseline.metrics;
    const probes = [...this.judge().results].filter(([id]) => !this.#metrics.has(id) && !frozen?.has(id));
    if (probes.length === 0 || probes.some(([, result]) => result !== "pass") || passes.faults.size > 0) return;

    const metrics = [...this.#metrics.values()].filter((metric) => !definitionDrift(metric, frozen?.get(metric.id)));
    await passes.runMetrics(metrics);
    const { results } = this.judge();
    await passes.runMetrics(metrics.filter(({ id }) => results.get(id) === "skipped"));
    await passes.inspectTree();
  }

  /** The verdict on the evidence so far. */
  judge(): Judgment {
    const { runs, readings, faults } = this.passes;
    // Where the test files have not run, their recorded probes are not gone.
    const unheard = this.session.manifest.vitest !== undefined && !this.#heardSuite;
    const presumed = unheard ? [...this.frozen].filter(([, { source }]) => source) : [];
    return judge({
      baseline: this.#stored?.baseline,
      platform: PLATFORM,
      probes: new Map([...this.#commands(), ...this.suite.inProcess, ...presumed]),
      metrics: this.#metrics,
      selection: this.#selection,
      narrowed: this.#narrowed,
      unheard,
      runs,
      readings,
      faults,
    });
  }

  conclude({ journaled = true } = {}): Promise<Outcome> {
    const { command, project, bytesOf } = this.session;
    const judgment = this.judge();
    const [lock, partial] = [this.lockHash, this.#selection !== undefined];
    if (journaled && lock && !judgment.failures.has("rerun-limit")) {
      const watched = flakyIds(this.#openFlakes);
      writeJournal(project.root, { command, judgment, lock, partial, watched, ...this.#moment });
    }
    const pins = new Map(
      [...this.frozen].flatMap(([id, { pin }]) => (pin ? [[id, pin.accepted === true] as const] : [])),
    );
    return outcomeWithDiffs(command, judgment, bytesOf, {
      lock,
      partial,
      pins: pins.size > 0 ? tallyPins(pins, judgment) : undefined,
    });
  }

  #declare(): void {
    const { command, project, manifest } = this.session;
    this.#manifestProbes = expandProbes(project.root, manifest);
    if (this.selectors.length === 0) return;
    this.#selection = selectIds(
      command,
      this.selectors,
      new Set([...this.#manifestProbes.keys(), ...this.frozen.keys()]),
    );
  }

  #commands(): Map<string, CommandProbe> {
    return new Map([...this.#manifestProbes, ...this.suite.commands]);
  }

  #isSelected(id: string): boolean {
    return this.#selection?.has(id) ?? true;
  }

  #expected(id: string): Observation {
    return this.frozen.get(id)?.observation ?? NOTHING_OBSERVED;
  }

  #isOpenPin(id: string): boolean {
    return this.frozen.get(id)?.pin?.accepted === false;
  }

  #isDoubted(id: string): boolean {
    return needsConfirming(this.#expected(id), this.passes.runs.get(id) ?? []);
  }

  #hasFailed(): boolean {
    return [...this.judge().results.values()].some((result) => typeof result !== "string");
  }

  #recentlyFailedFirst(probes: readonly CommandProbe[]): CommandProbe[] {
    const rank = new Map(recentFailures(this.session.project.root).map((id, index) => [id, index]));
    return probes.toSorted((a, b) => (rank.get(a.id) ?? rank.size) - (rank.get(b.id) ?? rank.size));
  }
}
