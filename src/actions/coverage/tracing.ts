import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadBaseline } from "../../baseline/load.js";
import type { Collector } from "../../coverage/collector.js";
import { instrumented } from "../../coverage/instrument.js";
import { scriptOfWorker } from "../../coverage/scripts/script.js";
import { type CommandProbe, expandProbes } from "../../manifest/expand.js";
import type { ServiceSpec } from "../../manifest/schema.js";
import type { Baseline } from "../../model/baseline.js";
import { type Failure, forOperator } from "../../model/failure.js";
import type { Observation } from "../../model/observation.js";
import { inProject, STRETCH_FILE, STRETCH_FOLDER, type Stretch } from "../../probes/vitest/protocol.js";
import { outlivingStop } from "../../process/services.js";
import type { Session } from "../../run/session.js";
import { ifPresent } from "../../util/files.js";
import { Passes } from "../passes.js";
import { SuitePasses } from "../suite-passes.js";

const OWN_RUNNER = forOperator(
  "Vitest has a runner of the project's own, so vise cannot see what the probes in test files run",
  'make that runner extend the one in "vise/runner"',
);

/** Runs every probe once, with coverage on, and hands what each ran to the collector. It compares nothing. */
export class Tracing {
  /** What the probes read, and the test files that declare them. */
  readonly inputs = new Set<string>();
  /** The probes that ended otherwise than recorded: with another exit code, or by throwing. */
  readonly derailed: string[] = [];
  readonly #frozen: Baseline["probes"];
  readonly #passes: Passes;
  readonly #suite: SuitePasses;

  constructor(
    readonly session: Session,
    readonly collector: Collector,
    /** Whether the map of probes to lines must be exact. Otherwise adjacent blocks share the credit. */
    readonly exact: boolean,
  ) {
    const { project, manifest, runner } = session;
    const stored = loadBaseline(project.root, manifest.document.text);
    runner.outputs.stored = stored?.blobs ?? new Set();
    this.#frozen = stored?.baseline.probes ?? new Map();
    this.#passes = new Passes(session);
    this.#suite = new SuitePasses(this.#passes, "gate", this.#frozen);
  }

  /** Gives whatever failed to run, by failure key. */
  async run(): Promise<Map<string, Failure>> {
    const { project, manifest } = this.session;
    const { faults, runs } = this.#passes;
    await this.#passes.setUp();
    if (faults.size > 0) return faults;
    if (manifest.vitest) await this.#traceTestFiles();
    const commands = [...expandProbes(project.root, manifest).values(), ...this.#suite.commands.values()];
    this.#passes.addFaults(commands.map(({ id, problem }) => [id, problem]));
    if (faults.size > 0) return faults;
    await this.#traceCommands(commands);

    for (const { deps, source, pin } of [...commands, ...this.#suite.inProcess.values()]) {
      for (const path of [...deps.keys(), ...(pin?.specs.keys() ?? []), source?.file ?? ""]) this.inputs.add(path);
    }
    for (const [id, [run]] of runs) {
      const { pin, observation } = this.#frozen.get(id) ?? {};
      // A pin's program may not exist yet.
      const isOpenPin = pin?.accepted === false;
      if (run?.failure && !(isOpenPin && run.failure.unbuilt)) faults.set(id, run.failure);
      if (run?.seen && observation && !isOpenPin && endingOf(run.seen) !== endingOf(observation))
        this.derailed.push(id);
    }
    if (runs.size + faults.size === 0)
      faults.set("@probes", forOperator("there are no probes", "declare one in vise.toml"));
    return faults;
  }

  async #traceCommands(probes: readonly CommandProbe[]): Promise<void> {
    const { collector, session } = this;
    const { scratch } = session.runner;
    const folders = new Map(session.manifest.service.map(({ id }) => [id, scratch.freshFolder()]));
    const traced = (service: ServiceSpec): ServiceSpec => ({
      ...service,
      run: instrumented(outlivingStop(service.run), folders.get(service.id) ?? ""),
    });

    await this.#passes.runProbes("probes", probes, {
      around: async (probe, observe) => {
        const folder = scratch.freshFolder();
        const spec = { ...probe.spec, run: instrumented(probe.spec.run, folder) };
        const execution = await observe({ ...probe, spec, service: probe.service && traced(probe.service) });
        collector.addFolder(folder, { probes: [probe.id], depth: "executed" });
        scratch.discard(folder);
        return execution;
      },
    });
    for (const [id, folder] of folders) {
      const served = probes.filter(({ service }) => service?.id === id).map(({ id }) => id);
      collector.addFolder(folder, { probes: served, depth: "executed" });
    }
    await this.#passes.inspectTree();
  }

  async #traceTestFiles(): Promise<void> {
    const { collector } = this;
    const { inProcess } = this.#suite;
    const traces = this.session.runner.scratch.freshFolder();
    this.#suite.traces = { folder: traces, apart: this.exact };
    const testimony = await this.#suite.run("test files");
    if (!testimony) return;
    this.#suite.admit(testimony);

    const untraced = new Set([...testimony.witnessed].flatMap(([id, { run }]) => (run.seen ? id : [])));
    const probesOf = (file: string): string[] =>
      [...inProcess].flatMap(([id, { source }]) => (source?.file === file ? id : []));
    for (const name of readdirSync(traces).filter((name) => name.startsWith(STRETCH_FOLDER))) {
      const text = ifPresent(() => readFileSync(join(traces, name, STRETCH_FILE), "utf8"));
      if (text === undefined) continue;
      const { file, project, probes: own, scripts }: Stretch = JSON.parse(text);
      const probes = own?.map((id) => (inProcess.has(id) ? id : inProject(id, project))) ?? probesOf(file);
      if (probes.length === 0) continue;
      const credit = { probes, depth: own ? "executed" : "loaded" } as const;
      collector.addScripts(
        scripts.map(({ counts, textFile }) => scriptOfWorker(counts, textFile)),
        credit,
      );
      collector.addFolder(join(traces, name), credit);
      for (const id of probes) untraced.delete(id);
    }
    if (untraced.size > 0) this.#passes.faults.set("@vitest", OWN_RUNNER);
  }
}

function endingOf({ exit, value }: Observation): number | boolean {
  return exit ?? value?.form?.startsWith("thrown") ?? false;
}
