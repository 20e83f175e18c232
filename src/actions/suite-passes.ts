import type { Replayable } from "../git/guard.js";
import { type CommandProbe, expandProbes } from "../manifest/expand.js";
import { artifactsOf } from "../manifest/manifest.js";
import type { Baseline, Declaration } from "../model/baseline.js";
import { forOperator, repairable } from "../model/failure.js";
import type { Fallible, Run } from "../model/run.js";
import { driveVitest, workerConfigFor } from "../probes/vitest/drive.js";
import { type FileReport, fileKey, type Traces } from "../probes/vitest/protocol.js";
import { Testimony } from "../probes/vitest/suite-results.js";
import type { Noise } from "../scrub/rules.js";
import type { Passes } from "./passes.js";

const NO_VITEST_TABLE = forOperator(
  "a test file holds probes, but vise.toml has no [vitest] table, so `vise gate` would not judge them",
  "ask the operator to add [vitest] and record",
);

/** What `Passes` is for commands, for the probes in test files. */
export class SuitePasses {
  /** Blocks and matchers, which run inside Vitest. */
  readonly inProcess = new Map<string, Declaration>();
  readonly noise = new Map<string, Noise>();
  readonly commands = new Map<string, CommandProbe>();
  /** Set to have the workers leave their coverage there. */
  traces: Traces | undefined;

  constructor(
    readonly passes: Passes,
    readonly mode: "record" | "gate",
    readonly frozen: Baseline["probes"],
  ) {}

  /** Runs test files, by default all that hold probes. It admits nothing as evidence, and does not guard the tree. */
  async drive(files?: readonly string[], only?: readonly string[]): Promise<Fallible<Testimony>> {
    const { runner } = this.passes.session;
    const known = [...new Set([...this.frozen.values()].flatMap(({ source }) => source?.file ?? []))];
    const { seen, failure } = await driveVitest(runner, {
      workerConfig: { ...workerConfigFor(runner, this.mode), only, traces: this.traces },
      files,
      known,
    });
    return failure ? { failure } : { seen: this.testimonyOf(seen) };
  }

  testimonyOf(reports: readonly FileReport[]): Testimony {
    return new Testimony(reports, this.mode === "record" ? new Map() : this.frozen);
  }

  /** Runs test files under the guard. Undefined means that Vitest itself failed, which is then a fault. */
  async run(stage: string, files?: readonly string[]): Promise<Testimony | undefined> {
    const { guard, emit } = this.passes.session;
    emit({ type: "progress", stage, done: 0, total: 1 });
    const { seen, failure } = await this.drive(files);
    const reports = seen?.reports ?? [];
    const bystanders = reports.some(({ tests }) => tests.some(({ ran, attempts }) => ran && attempts.length === 0));
    const suspects = reports.filter(({ problem }) => !problem).map((report) => this.#suspect(report));
    this.passes.addFaults([["@vitest", failure], ...(await guard.inspect(suspects, { bystanders }))]);
    return seen;
  }

  /** Takes a run of the test files as evidence. A mismatch seen in a foreign environment is declared, but has not run. */
  admit(testimony: Testimony, wanted: (id: string) => boolean = () => true): void {
    const { project, manifest, guard } = this.passes.session;
    this.passes.addFaults(testimony.faults);
    for (const [id, { declaration, run, foreign, scrub = [] }] of testimony.witnessed) {
      this.inProcess.set(id, declaration);
      this.noise.set(id, { scrub, sort: false });
      if (!foreign && wanted(id)) this.passes.addRun(id, run);
    }

    const specs = testimony.commands.map(({ spec }) => spec);
    const sources = new Map(testimony.commands.map(({ spec, source }) => [spec.id, source]));
    for (const path of artifactsOf(specs)) guard.artifacts.add(path);
    for (const [id, probe] of expandProbes(project.root, { ...manifest, probe: specs })) {
      this.commands.set(id, { ...probe, source: sources.get(probe.spec.id) });
      if (wanted(id)) this.passes.addFaults([[id, probe.problem]]);
    }
    if (!manifest.vitest && this.inProcess.size + this.commands.size > 0)
      this.passes.faults.set("@vitest", NO_VITEST_TABLE);
  }

  /** Runs these probes once more in a fresh process, each with its whole file, since tests share their module's state. */
  async rerun(stage: string, ids: readonly string[]): Promise<void> {
    if (ids.length === 0) return;
    const testimony = await this.run(stage, this.filesOf(ids));
    if (!testimony) return;
    const absent: Run = {
      failure: repairable("a fresh Vitest did not reach it", "make its test run the same way each time"),
    };
    for (const id of ids) this.passes.addRun(id, testimony.witnessed.get(id)?.run ?? absent);
  }

  filesOf(ids: Iterable<string>): string[] {
    const fileOf = (id: string): string[] | string =>
      (this.inProcess.get(id) ?? this.frozen.get(id))?.source?.file ?? [];
    return [...new Set([...ids].flatMap(fileOf))];
  }

  #suspect({ file, tests }: FileReport): Replayable {
    const probing = tests.filter(({ attempts }) => attempts.length > 0).map(({ title }) => title);
    return { id: fileKey(file), replay: () => this.drive([file], probing) };
  }
}
