import { entriesAfter, journalSize } from "../../baseline/journal.js";
import type { CoverageReply } from "../../coverage/reply.js";
import type { FuzzReply } from "../../reply/fuzz.js";
import type { Outcome } from "../../reply/outcome.js";
import { clip, listOf } from "../../text/phrases.js";
import { readPackage } from "../../util/package-json.js";
import { flakyIds } from "../../verdict/rerun-limit.js";
import type { CheckResult, Round, Say } from "../ports.js";
import { redact } from "../secrets.js";
import type { LoopEnvironment } from "../shell/environment.js";
import { type Finished, howItEnded, type Runner, succeeded } from "../shell/runner.js";
import { isCrash } from "./crash.js";
import { fuzzCheck, resultOfCoverage, resultOfFuzz, resultOfGate } from "./vise-checks.js";

export interface CheckSettings {
  root: string;
  commands: readonly string[];
  gated: boolean;
  /** The arguments of `vise coverage`, where that is a check. */
  coverage: string | undefined;
  fuzz: { fork: string; seconds: number } | undefined;
  /** In seconds, for each check. */
  timeout: number;
  crashPatterns: readonly RegExp[];
  /** The variables that the operator forwards, and those that the manifest passes on to probes. */
  forwarded: readonly string[];
  passed: readonly string[];
}

/** The operator's commands, then the gate, then coverage, then fuzzing. */
export class Checks {
  constructor(
    readonly settings: CheckSettings,
    readonly runner: Runner,
    readonly environment: LoopEnvironment,
    readonly say: Say,
  ) {}

  async round(): Promise<Round> {
    const round = await this.#fixedChecks();
    const { fuzz, timeout } = this.settings;
    if (!fuzz || round.results.some(({ kind }) => kind !== "pass")) return round;
    const { finished, reply } = await this.#vise<FuzzReply>(fuzzCheck(fuzz.fork, fuzz.seconds), timeout + fuzz.seconds);
    const result = reply ? resultOfFuzz(reply) : inconclusive(`vise fuzz ${howItEnded(finished)}`, finished);
    return { ...round, results: [...round.results, this.#told(result)] };
  }

  async #fixedChecks(): Promise<Round> {
    const results: CheckResult[] = [];
    for (const command of this.settings.commands) {
      const result = this.#told(await this.#confirmed(command));
      results.push(result);
      // A later check might gate again, and so run a flaky probe until it passes.
      if (result.kind === "halt") return { results };
    }
    if (!this.settings.gated) return { results };
    const { result, reply } = await this.gate();
    const round = { results: [...results, result], vise: reply };
    const { coverage: args } = this.settings;
    if (args === undefined || result.kind !== "pass") return round;

    const { finished, reply: measured } = await this.#vise<CoverageReply | Outcome>(args);
    if (!measured || "verdict" in measured) {
      round.results.push(
        this.#told(inconclusive(`vise coverage: ${measured?.next.detail ?? howItEnded(finished)}`, finished)),
      );
      return round;
    }
    const { counts, percent, unmeasured } = measured;
    round.results.push(this.#told(resultOfCoverage(measured)));
    return { ...round, coverage: { ...counts, percent, unmeasured } };
  }

  async gate(): Promise<{ result: CheckResult; reply?: Outcome }> {
    const { finished, reply } = await this.#vise<Outcome>("verify");
    if (reply) return { result: this.#told(resultOfGate(reply)), reply };
    return { result: this.#told(inconclusive(`vise gate ${howItEnded(finished)}`, finished)) };
  }

  /** Runs a command once. It may run the gate and hide the exit code, but the journal tells of any flake. */
  async once(command: string): Promise<CheckResult> {
    const { root, timeout, forwarded } = this.settings;
    const size = journalSize(root);
    const finished = await this.runner.run({
      run: command,
      cwd: root,
      timeout,
      env: this.environment.only(forwarded),
    });
    const name = `\`${redact(clip(command, 200))}\``;
    const flaky = flakyIds(entriesAfter(root, size));
    if (flaky.length > 0) {
      return { kind: "halt", summary: `${name} met a flaky probe (${listOf(flaky)})`, errors: finished.output };
    }
    if (succeeded(finished)) return { kind: "pass", summary: `${name} passed` };
    const summary = `${name} ${howItEnded(finished)}`;
    if (finished.ending.kind !== "exited") return inconclusive(summary, finished);
    if (this.#crashed(command, finished.output)) return inconclusive(`${name} itself crashed`, finished);
    return { kind: "fail", summary, errors: finished.output };
  }

  /** A failure is fed back only if it happens twice. */
  async #confirmed(command: string): Promise<CheckResult> {
    const first = await this.once(command);
    if (first.kind !== "fail") return first;
    const second = await this.once(command);
    if (second.kind === "fail" || second.kind === "halt") return second;
    const then = second.kind === "pass" ? "passed" : "was inconclusive";
    return { ...first, kind: "inconclusive", summary: `${first.summary}, then ${then}` };
  }

  #crashed(command: string, output: string): boolean {
    const { crashPatterns, root } = this.settings;
    return (
      crashPatterns.some((pattern) => pattern.test(output)) ||
      isCrash(command, output, readPackage(root)?.scripts ?? {})
    );
  }

  /** Always this vise, and never one that the work could have replaced. */
  async #vise<Reply extends { exit: number }>(
    args: string,
    timeout = this.settings.timeout,
  ): Promise<{ finished: Finished; reply?: Reply }> {
    const { root, forwarded, passed } = this.settings;
    const chunks: Buffer[] = [];
    const finished = await this.runner.run({
      run: `exec ${this.runner.vise} ${args} --json`,
      cwd: root,
      timeout,
      env: this.environment.only([...forwarded, ...passed]),
      onOutput: (stream, bytes) => stream === "stdout" && chunks.push(Buffer.from(bytes)),
    });
    const text = redact(Buffer.concat(chunks).toString());
    const reply: Reply | undefined = text.endsWith("}\n") ? JSON.parse(text) : undefined;
    const { ending } = finished;
    return ending.kind === "exited" && ending.code === reply?.exit ? { finished, reply } : { finished };
  }

  #told(result: CheckResult): CheckResult {
    this.say("detail", `check: ${result.summary}`);
    return result;
  }
}

function inconclusive(summary: string, { output }: Finished): CheckResult {
  return { kind: "inconclusive", summary, errors: output };
}
