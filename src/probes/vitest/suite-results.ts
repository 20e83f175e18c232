import type { ProbeSpec } from "../../manifest/schema.js";
import { namesOf } from "../../manifest/select.js";
import type { Baseline, Declaration, Source } from "../../model/baseline.js";
import { type Failure, repairable } from "../../model/failure.js";
import type { Run } from "../../model/run.js";
import type { ScrubRule } from "../../scrub/rules.js";
import { append } from "../../util/lists.js";
import { judgeAttempts } from "../../verdict/runs.js";
import { type FileReport, fileKey, fromWire, inProject, type ProbeAttempt, type TestReport } from "./protocol.js";

export interface Witnessed {
  declaration: Declaration;
  run: Run;
  foreign: boolean;
  scrub?: readonly ScrubRule[] | undefined;
}

/** What one Vitest run says about the probes in its files. */
export class Testimony {
  readonly witnessed = new Map<string, Witnessed>();
  /** Command probes are only declared in a test file. The engine runs them. */
  readonly commands: { spec: ProbeSpec; source: Source }[] = [];
  readonly faults = new Map<string, Failure>();
  readonly #tests = new Map<FileReport, Map<string, TestReport>>();

  constructor(
    readonly reports: readonly FileReport[],
    readonly frozen: Baseline["probes"],
  ) {
    const recordedAsShared = new Set([...frozen.values()].map(({ source }) => `${source?.file}\0${source?.project}`));
    for (const report of reports) {
      const { file, project } = report;
      // Under --project the other projects are not even loaded, so the baseline is what knows.
      const shared = report.shared || recordedAsShared.has(`${file}\0${project}`);
      this.#tests.set(report, new Map(report.tests.map((test) => [test.title, test])));
      this.#read(report, shared ? { file, project } : { file });
    }
    this.#explainUnreached();
  }

  /** Whether a recorded probe's file was part of this run and, with `byName`, its test too. */
  covers(id: string, { byName }: { byName: boolean }): boolean {
    const report = this.#reportOf(id);
    return report !== undefined && (!byName || (this.#testOf(report, id)?.ran ?? false));
  }

  #read({ file, problem, tests }: FileReport, source: Source): void {
    const idOf = (id: string): string => (source.project === undefined ? id : inProject(id, source.project));
    if (problem)
      this.faults.set(fileKey(file), repairable(`${file} ${problem}`, "make `vitest run` pass on that file"));

    const byId = new Map<string, ProbeAttempt[]>();
    for (const { title, block, ran, error, attempts } of tests) {
      const silent = block && attempts.length === 0 && (ran || error !== undefined);
      const cause = `it gave no result: ${error ?? problem ?? "it was cut short"}`;
      const heard: ProbeAttempt[] = silent
        ? [{ id: title, kind: "failed", cause, remedy: "fix that, in the probe or in a hook before it" }]
        : attempts;
      for (const attempt of heard) append(byId, idOf(attempt.id), attempt);
    }
    for (const [id, attempts] of byId) this.#hear(id, attempts, source);
  }

  #hear(id: string, attempts: readonly ProbeAttempt[], source: Source): void {
    const failed = attempts.find((attempt) => attempt.kind === "failed");
    const observed = attempts.filter((attempt) => attempt.kind === "observed");
    const command = attempts.find((attempt) => attempt.kind === "command");
    if (failed) {
      this.#fail(id, repairable(failed.cause, failed.remedy), source);
    } else if (command) {
      this.commands.push({ spec: { ...command.spec, id }, source });
    } else if (observed[0]) {
      const observations = observed.map(({ observation }) => fromWire(observation));
      this.witnessed.set(id, {
        declaration: { runHash: observed[0].runHash, deps: new Map(observed[0].deps), source },
        run: { ...judgeAttempts(this.frozen.get(id)?.observation, observations), own: observed[0].noise?.own },
        scrub: observed[0].noise?.scrub,
        foreign: observed.some(({ foreign }) => foreign),
      });
    }
  }

  /** A probe that an ordinary failure kept from running is not gone: the agent can repair that failure. */
  #explainUnreached(): void {
    const commands = new Set(this.commands.map(({ spec }) => spec.id));
    for (const [id, { source }] of this.frozen) {
      if (!source || this.witnessed.has(id) || namesOf(id).some((name) => commands.has(name))) continue;
      const report = this.#reportOf(id);
      const error = report && this.#testOf(report, id)?.error;
      const why =
        error === undefined ? report?.problem && `${source.file} ${report.problem}` : `its test failed: ${error}`;
      if (why) this.#fail(id, repairable(`not reached, because ${why}`, "fix that failure"), source);
    }
  }

  #fail(id: string, failure: Failure, source: Source): void {
    const declaration = this.frozen.get(id) ?? { runHash: "", deps: new Map(), source };
    this.witnessed.set(id, { declaration, run: { failure }, foreign: false });
  }

  #reportOf(id: string): FileReport | undefined {
    const { file, project } = this.frozen.get(id)?.source ?? {};
    return this.reports.find((report) => report.file === file && (project ?? report.project) === report.project);
  }

  #testOf(report: FileReport, id: string): TestReport | undefined {
    const tests = this.#tests.get(report);
    return namesOf(id).flatMap((title) => tests?.get(title) ?? [])[0];
  }
}
