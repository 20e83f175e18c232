import type { Replayable } from "../git/guard.js";
import type { CommandProbe, Metric } from "../manifest/expand.js";
import type { Failure } from "../model/failure.js";
import { canonical } from "../model/paths.js";
import type { Run } from "../model/run.js";
import { type Execution, observeAlone, observeProbe } from "../probes/command/observe.js";
import { type Job, runJobs } from "../process/pool.js";
import { Services } from "../process/services.js";
import type { Session } from "../run/session.js";
import { measure, runSetup } from "../run/support-commands.js";
import { append } from "../util/lists.js";
import type { Reading } from "../verdict/metrics.js";
import { byPrecedence } from "../verdict/precedence.js";

export interface PassOptions {
  jobs?: number;
  /** Start no further probe once this says so of a run. */
  stopAfter?: ((probe: CommandProbe, run: Run) => boolean) | undefined;
  /** Takes the place of each run, which it starts with `observe`. */
  around?(probe: CommandProbe, observe: (probe: CommandProbe) => Promise<Execution>): Promise<Execution>;
}

/** Runs a session's commands and keeps what came of them. It decides nothing: that is the judge's work. */
export class Passes {
  readonly runs = new Map<string, Run[]>();
  readonly readings = new Map<string, Reading[]>();
  readonly faults = new Map<string, Failure>();
  /** What has run since the guard last looked. */
  readonly #suspects = new Map<string, Replayable>();

  constructor(readonly session: Session) {}

  addFaults(faults: Iterable<readonly [string, Failure | undefined]>): void {
    for (const [key, failure] of faults) {
      const earlier = this.faults.get(key);
      if (failure && !(earlier && byPrecedence(earlier, failure) < 0)) this.faults.set(key, failure);
    }
  }

  /** Setup is guarded like a probe: if it edited the source, what gets judged would not be what was written. */
  async setUp(): Promise<void> {
    const { runner, guard, manifest, emit } = this.session;
    if (!manifest.setup) return;
    emit({ type: "progress", stage: "setup", done: 0, total: 1 });
    this.addFaults([["@setup", await runSetup(runner)]]);
    const written = await guard.look();
    if (written.length > 0) this.addFaults([["@setup", guard.strayWrite(written, "setup")]]);
  }

  async runProbes(stage: string, probes: readonly CommandProbe[], options: PassOptions = {}): Promise<void> {
    const observed = await this.observe(stage, probes, options);
    // Probes start in order, so those up to the first stop have always run, whatever the scheduling was.
    for (const probe of probes) {
      const run = observed.get(probe.id);
      if (!run) break;
      this.addRun(probe.id, run);
      if (options.stopAfter?.(probe, run)) break;
    }
  }

  /** Runs probes without keeping the runs as evidence. */
  async observe(stage: string, probes: readonly CommandProbe[], options: PassOptions = {}): Promise<Map<string, Run>> {
    const { runner, guard, emit } = this.session;
    const context = { runner, isTracked: (path: string) => guard.isTracked(path) };
    const observed = new Map<string, Run>();
    const services = new Services(runner);
    const observe = (probe: CommandProbe): Promise<Execution> => observeProbe(probe, context, services);
    const jobFor = (probe: CommandProbe): Job => ({
      alone: probe.spec.serial,
      resources: probe.spec.files.map(canonical),
      run: async () => {
        this.#suspects.set(probe.id, { id: probe.id, replay: () => observeAlone(probe, context) });
        const { seen, failure, own } = await (options.around?.(probe, observe) ?? observe(probe));
        const run = failure ? { failure } : { seen, own };
        observed.set(probe.id, run);
        emit({ type: "progress", stage, done: observed.size, total: probes.length });
        return !options.stopAfter?.(probe, run);
      },
    });
    try {
      await runJobs(probes.map(jobFor), options.jobs ?? this.session.jobs);
    } finally {
      // A service that died with its last request may have died unnoticed.
      for (const [id, failure] of await services.stop()) {
        const last = probes.findLast((probe) => probe.service?.id === id && observed.has(probe.id));
        if (last) observed.set(last.id, { failure });
      }
    }
    return observed;
  }

  addRun(id: string, run: Run): void {
    append(this.runs, id, run);
  }

  async runMetrics(metrics: readonly Metric[]): Promise<void> {
    const { runner, emit } = this.session;
    for (const [done, metric] of metrics.entries()) {
      emit({ type: "progress", stage: "metrics", done, total: metrics.length });
      this.#suspects.set(metric.id, { id: metric.id, replay: () => measure(metric, runner) });
      append(this.readings, metric.id, await measure(metric, runner));
    }
  }

  /** Has the guard look at the tree, and blames whatever has run since its last look. */
  async inspectTree(): Promise<void> {
    this.addFaults(await this.session.guard.inspect(this.#suspects.values()));
    this.#suspects.clear();
  }
}
