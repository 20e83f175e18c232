import type { ProbeSpec } from "../../manifest/schema.js";
import { namesOf } from "../../manifest/select.js";
import type { Baseline, FrozenProbe, Source } from "../../model/baseline.js";
import { type Failure, repairable } from "../../model/failure.js";
import type { Run } from "../../model/run.js";
import type { Probe } from "../../run/probe.js";
import { append } from "../../util/lists.js";
import { judgeAttempts } from "../../verdict/flake-rule.js";
import {
  type Complaint,
  type FileReport,
  fileKey,
  fromWire,
  inProject,
  type Mark,
  type ProbeAttempt,
  READ_FROZEN_CLOCK,
  type TestReport,
} from "./protocol.js";

export const VITEST = "vitest";

const MARKED: Record<Mark, Complaint> = {
  only: { cause: "it is declared with probe.only", remedy: "remove `.only`" },
  skip: { cause: "it is skipped", remedy: "remove its `.skip`, `.skipIf` or `.runIf`, so that it runs" },
  todo: { cause: "it is declared with probe.todo", remedy: "write the probe, or use `test.todo` for a reminder" },
};

/** What one Vitest run says about the probes in its files. */
export class SuiteResults {
  /** Blocks and matchers, which run inside Vitest. Each has one run. */
  readonly probes = new Map<string, Probe>();
  readonly runs = new Map<string, Run>();
  /** Those that differed from the baseline, but under another zone or locale than the stubs'. That proves nothing. */
  readonly foreign = new Set<string>();
  /** A test file only declares these. They run like those of vise.toml. */
  readonly commands: { spec: ProbeSpec; source: Source }[] = [];
  readonly faults = new Map<string, Failure>();
  readonly #tests = new Map<FileReport, Map<string, TestReport>>();

  constructor(
    readonly reports: readonly FileReport[],
    readonly recorded: Baseline["probes"],
  ) {
    const recordedAsShared = new Set([...recorded.values()].map(({ source }) => `${source?.file}\0${source?.project}`));
    for (const report of reports) {
      const { file, project } = report;
      // Under --project the other projects are not even loaded, so the baseline is what knows.
      const shared = report.shared || recordedAsShared.has(`${file}\0${project}`);
      this.#tests.set(report, new Map(report.tests.map((test) => [test.title, test])));
      this.#readFile(report, shared ? { file, project } : { file });
    }
    this.#explainUnreached();
  }

  /** Whether a recorded probe's file was part of this run and, with `byName`, its test too. */
  covers(id: string, { byName }: { byName: boolean }): boolean {
    const report = this.#reportOf(id);
    return report !== undefined && (!byName || (this.#testOf(report, id)?.ran ?? false));
  }

  #readFile({ file, problem, fault, strayFailures = [], tests }: FileReport, source: Source): void {
    const idOf = (id: string): string => (source.project === undefined ? id : inProject(id, source.project));
    if (problem)
      this.faults.set(fileKey(file), repairable(`${file} ${problem}`, "make `vitest run` pass on that file"));
    else if (fault) {
      const entry = [...this.recorded.values()].find((each) => each.source?.file === file);
      this.faults.set(fileKey(file), repairable(`in ${file}, ${fault.cause}`, withUpgradeStep(fault.remedy, entry)));
    }

    const byId = new Map<string, ProbeAttempt[]>();
    for (const { title, block, mark, ran, error, attempts } of tests) {
      if (mark) append(byId, idOf(title), { id: title, kind: "failed", ...MARKED[mark] });
      // It keeps the file's other probes from running, so it counts whichever of them is selected.
      if (mark === "only")
        this.faults.set(fileKey(file), repairable(`"${title}" is declared with probe.only`, MARKED.only.remedy));
      for (const attempt of attempts) append(byId, idOf(attempt.id), attempt);
      const isFine = error === undefined && (attempts.length > 0 || !ran);
      if (!block || isFine) continue;
      const complaint = blockComplaint(error ?? problem ?? "it was cut short", attempts.length > 0);
      append(byId, idOf(title), { id: title, kind: "failed", ...complaint });
    }
    for (const attempt of strayFailures) {
      const id = idOf(attempt.id);
      append(byId, id, { ...attempt, remedy: withUpgradeStep(attempt.remedy, this.recorded.get(id)) });
    }
    for (const [id, attempts] of byId) this.#readProbe(id, attempts, source);
  }

  #readProbe(id: string, attempts: readonly ProbeAttempt[], source: Source): void {
    const failed = attempts.find((attempt) => attempt.kind === "failed");
    const observed = attempts.filter((attempt) => attempt.kind === "observed");
    const command = attempts.find((attempt) => attempt.kind === "command");
    if (failed) {
      this.#fail(id, repairable(failed.cause, failed.remedy), source);
    } else if (command) {
      this.commands.push({ spec: { ...command.spec, id }, source });
    } else if (observed[0]) {
      const { runHash, code, deps, noise } = observed[0];
      const observations = observed.map(({ observation }) => fromWire(observation));
      const rules = { scrub: noise?.scrub ?? [], sort: false };
      this.probes.set(id, {
        id,
        kind: VITEST,
        runHash,
        deps: new Map(deps),
        source: { ...source, code },
        noise: rules,
      });
      this.runs.set(id, { ...judgeAttempts(this.recorded.get(id)?.observation, observations), own: noise?.own });
      // Attempts that disagree in one process are a flake, whatever its zone.
      if (observed.every(({ foreign }) => foreign) && this.runs.get(id)?.seen) this.foreign.add(id);
    }
  }

  /** A probe that an ordinary failure kept from running is not gone: the agent can repair that failure. */
  #explainUnreached(): void {
    const commands = new Set(this.commands.map(({ spec }) => spec.id));
    for (const [id, { source, deps }] of this.recorded) {
      if (!source || this.probes.has(id) || namesOf(id, { source, deps }).some((name) => commands.has(name))) continue;
      const report = this.#reportOf(id);
      const error = report && this.#testOf(report, id)?.error;
      const why =
        error === undefined ? report?.problem && `${source.file} ${report.problem}` : `its test failed: ${error}`;
      if (why) this.#fail(id, repairable(`not reached, because ${why}`, "fix that failure"), source);
    }
  }

  /** A failed probe never told its options, so it stands as it was recorded. */
  #fail(id: string, failure: Failure, source: Source): void {
    const { runHash = "", deps = new Map() } = this.recorded.get(id) ?? {};
    this.probes.set(id, { id, kind: VITEST, runHash, deps, source });
    this.runs.set(id, { failure });
  }

  #reportOf(id: string): FileReport | undefined {
    const { file, project } = this.recorded.get(id)?.source ?? {};
    return this.reports.find((report) => report.file === file && (project ?? report.project) === report.project);
  }

  #testOf(report: FileReport, id: string): TestReport | undefined {
    const tests = this.#tests.get(report);
    const entry = this.recorded.get(id);
    return entry && namesOf(id, entry).flatMap((title) => tests?.get(title) ?? [])[0];
  }
}

/** Whoever has only upgraded vise must learn why unchanged code now fails. */
function withUpgradeStep(remedy: string, entry: FrozenProbe | undefined): string {
  if (entry?.rules !== 1) return remedy;
  return `${remedy}; the older vise that recorded this overlooked such faults, and its entries hold once this one is fixed`;
}

/** Vitest fails a block that kept the thread past its time only once that block has given its result. */
function blockComplaint(error: string, gaveResult: boolean): Complaint {
  const [, ms] = /^Test timed out in (\d+)ms/.exec(error) ?? [];
  const timedOut = `timed out after ${Number(ms) / 1000} s`;
  if (ms && error.includes(READ_FROZEN_CLOCK.cause))
    return { ...READ_FROZEN_CLOCK, cause: `${timedOut}, ${READ_FROZEN_CLOCK.cause}` };
  if (!gaveResult)
    return { cause: `it gave no result: ${error}`, remedy: "fix that, in the probe or in a hook before it" };
  if (ms) return { cause: timedOut, remedy: "fix what is slow, or ask the operator for more time" };
  return { cause: `its test failed: ${error}`, remedy: "fix that, in the probe or in a hook after it" };
}
