import { relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { getTests } from "@vitest/runner/utils";
import type { TestSpecification, Vitest } from "vitest/node";
import { complaintOf } from "../matchers/complaint.js";
import { type Complaint, notesOf, titleOf, VISE_ERROR } from "../matchers/task.js";
import { openSession } from "../src/actions/session.js";
import { Trial } from "../src/actions/trial.js";
import type { Outcome } from "../src/reply/outcome.js";
import { briefingFor } from "../src/suite/drive.js";
import { inProject } from "../src/suite/protocol.js";
import type { Testimony } from "../src/suite/testimony.js";
import type { Failure } from "../src/verdict/failure.js";
import { judgeRuns } from "../src/verdict/runs.js";
import { isManifest } from "./manifest-project.js";
import { type Narrowing, narrowingOf } from "./narrowing.js";
import { withProbes } from "./probe-files.js";
import { brief } from "./provide.js";
import { fileOf, reportsOf } from "./reports.js";

const MOST_DIFFS = 200;
const WATCHER_SETTLES_MS = 200;

/** One Vitest run, as a trial. It holds the run lock from `open` to `close`. */
export class Hearing {
  readonly #afresh = new Map<string, Promise<Testimony | undefined>>();
  #ready = false;
  #narrowing: Narrowing = "none";
  #everything: readonly TestSpecification[] = [];
  #commandsRun: Promise<void> | undefined;

  private constructor(
    readonly vitest: Vitest,
    readonly specifications: readonly TestSpecification[],
    readonly trial: Trial,
  ) {}

  static async open(vitest: Vitest, specifications: readonly TestSpecification[]): Promise<Hearing> {
    const onEvent = ({ type }: { type: string }): void => {
      if (type === "waiting") vitest.logger.error("vise: waiting for another vise command to release .vise/run.lock");
    };
    const session = await openSession("gate", { cwd: vitest.config.root, onEvent });
    try {
      const hearing = new Hearing(vitest, specifications, new Trial(session));
      await hearing.#prepare();
      return hearing;
    } catch (error) {
      session.close();
      throw error;
    }
  }

  /** Of the probes that mismatched under the user's zone or locale, those that match in the pinned environment. */
  async matchingAfresh(filepath: string, ids: readonly string[]): Promise<string[]> {
    const { suite, frozen, session } = this.trial;
    const file = relative(session.project.root, filepath);
    const running = this.#afresh.get(file) ?? suite.drive([file]).then(({ seen }) => seen);
    this.#afresh.set(file, running);
    const testimony = await running;
    return ids.filter((id) => {
      const [expected, run] = [frozen.get(id)?.observation, testimony?.witnessed.get(id)?.run];
      return expected && run && judgeRuns(expected, [run]) === "pass";
    });
  }

  /** Runs the commands, and says what is wrong with these probes of vise.toml. */
  async complaintsAbout(ids: readonly string[]): Promise<[string, Complaint][]> {
    await this.#runCommands(ids);
    const { results, failures } = this.trial.judge();
    const [deciding] = failures.values();
    const failed = ids.flatMap((id): [string, Failure][] => {
      const result = results.get(id) ?? "skipped";
      const failure = result === "skipped" ? deciding : result;
      return failure && failure !== "pass" ? [[id, failure]] : [];
    });
    return Promise.all(failed.map(async ([id, failure], index) => [id, await this.#complaint(id, failure, index)]));
  }

  async conclude({ journaled }: { journaled: boolean }): Promise<Outcome> {
    await this.#runCommands([]);
    if (this.#ready) await this.trial.runMetrics();
    return this.trial.conclude({ journaled });
  }

  close(): void {
    brief(this.vitest, undefined);
    this.trial.session.close();
  }

  async #prepare(): Promise<void> {
    const { vitest, trial, specifications } = this;
    const { lab, manifest } = trial.session;
    this.#everything = await vitest.globTestSpecifications();
    this.#narrowing = narrowingOf(vitest, trial.session, { specifications, everything: this.#everything });
    brief(vitest, briefingFor(lab, isLive(vitest) ? "watch" : "run"));

    // What setup builds must not set off the next run, which would build again.
    const deafened = vitest.config.watch && manifest.setup !== undefined;
    if (deafened) vitest.watcher.unregisterWatcher();
    try {
      this.#ready = await trial.prepare();
    } finally {
      if (deafened) await sleep(WATCHER_SETTLES_MS).then(() => vitest.watcher.registerWatcher());
    }
  }

  #runCommands(manifestIds: readonly string[]): Promise<void> {
    this.#commandsRun ??= this.#ready ? this.#hearTestsThenRunCommands(manifestIds) : Promise.resolve();
    return this.#commandsRun;
  }

  async #hearTestsThenRunCommands(manifestIds: readonly string[]): Promise<void> {
    const { trial } = this;
    const { passes, suite, session } = trial;
    passes.addFaults(await session.guard.inspect([], { bystanders: true }));
    const testimony = suite.testimonyOf(reportsOf(session.project.root, await this.#probeFiles(), this.#everything));
    trial.hear(
      testimony,
      this.#narrowing === "none" ? undefined : (commands) => this.#judged(testimony, [...commands, ...manifestIds]),
    );

    for (const afresh of await Promise.all(this.#afresh.values())) {
      for (const [id, { run }] of afresh?.witnessed ?? []) {
        if (testimony.witnessed.get(id)?.foreign && run.seen) passes.addRun(id, run);
      }
    }
    await trial.confirmTestFiles();
    await trial.runCommands();
    if (!isLive(this.vitest)) await this.#failDeclaredCommands();
  }

  /** The files of this run that `vise gate` would run too. The others' failures are no business of the gate's. */
  async #probeFiles(): Promise<TestSpecification[]> {
    const { frozen, session } = this.trial;
    const recorded = new Set([...frozen.values()].map(({ source }) => source?.file));
    const ordinary = this.specifications.filter((file) => !isManifest(file) && file.pool !== "typescript");
    const reports = reportsOf(session.project.root, ordinary, []);
    const evident = (index: number): boolean =>
      recorded.has(reports[index]?.file) ||
      (reports[index]?.tests.some(({ block, sightings }) => block || sightings.length) ?? false);
    const broken = ordinary.filter((_, index) => !evident(index) && reports[index]?.problem);
    const suspected = session.manifest.vitest ? await withProbes(broken) : [];
    return [...ordinary.filter((_, index) => evident(index)), ...suspected];
  }

  /** What a narrowed run set out to judge: what it met, and what it should have met in the parts that it did run. */
  #judged(testimony: Testimony, commands: readonly string[]): Set<string> {
    const byName = this.#narrowing === "tests";
    const wholeManifest = !byName && this.specifications.some((file) => isManifest(file) && fileOf(file)?.result);
    const recorded = [...this.trial.frozen].filter(([id, { source }]) =>
      source ? testimony.covers(id, { byName }) : wholeManifest,
    );
    return new Set([...commands, ...testimony.witnessed.keys(), ...recorded.map(([id]) => id)]);
  }

  /** A command declared in a test file ran after its test had ended. The summary must still show that test as failed. */
  async #failDeclaredCommands(): Promise<void> {
    const { suite, session } = this.trial;
    const failed = [...this.trial.judge().failures].filter(([id]) => suite.commands.has(id)).slice(0, MOST_DIFFS);
    for (const file of failed.length > 0 ? this.specifications.flatMap((each) => fileOf(each) ?? []) : []) {
      for (const test of getTests(file).filter((each) => notesOf(each).sightings?.[0]?.kind === "command")) {
        const title = titleOf(relative(session.project.root, file.filepath), test);
        const names = [title, inProject(title, file.projectName ?? "")];
        const own = failed.filter(([id]) => names.includes(suite.commands.get(id)?.spec.id ?? ""));
        if (own.length === 0) continue;
        const complaints = await Promise.all(own.map(([id, failure]) => this.#complaint(id, failure, 0)));
        const errors = complaints.map((complaint) => ({
          ...errorOf(complaint),
          message: complaint.message,
          stack: "",
        }));
        test.result = { ...test.result, state: "fail", errors };
        file.result = { ...file.result, state: "fail" };
      }
    }
  }

  #complaint(id: string, failure: Failure, index: number): Promise<Complaint> {
    return complaintOf(
      id,
      index < MOST_DIFFS ? failure : { ...failure, mismatch: undefined },
      this.trial.session.bytesOf,
    );
  }
}

/** Watch mode and editors run again and again. They show results test by test, and their verdicts are not journaled. */
export function isLive({ config }: Vitest): boolean {
  return config.watch || Boolean(process.env.VITEST_VSCODE);
}
