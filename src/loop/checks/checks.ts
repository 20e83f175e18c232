import { statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { entriesAfter } from "../../baseline/journal.js";
import type { CoverageReply } from "../../coverage/reply.js";
import { JOURNAL } from "../../model/paths.js";
import type { Outcome } from "../../reply/outcome.js";
import { clip } from "../../text/phrases.js";
import { ifPresent } from "../../util/files.js";
import { readPackage } from "../../util/package-json.js";
import type { CheckResult, Round, Say } from "../ports.js";
import { redact } from "../secrets.js";
import type { LoopEnvironment } from "../shell/environment.js";
import { type Finished, howItEnded, type Runner, succeeded } from "../shell/runner.js";
import { resultOfCoverage } from "./coverage.js";
import { isCrash } from "./crash.js";
import { resultOfGate } from "./gate.js";

export interface CheckSettings {
  root: string;
  commands: readonly string[];
  gated: boolean;
  /** The arguments of `vise coverage`, where that is a check. */
  coverage: string | undefined;
  /** In seconds, for each check. */
  timeout: number;
  crashPatterns: readonly RegExp[];
  /** The variables that the operator forwards, and those that the manifest passes on to probes. */
  forwarded: readonly string[];
  passed: readonly string[];
}

/** The operator's commands, then the gate, then coverage. */
export class Checks {
  constructor(
    readonly settings: CheckSettings,
    readonly runner: Runner,
    readonly environment: LoopEnvironment,
    readonly say: Say,
  ) {}

  async round(): Promise<Round> {
    const results: CheckResult[] = [];
    for (const command of this.settings.commands) results.push(this.#told(await this.#confirmed(command)));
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

  /** Runs a command once. Where it gates too, the journal forgets that, so that a round counts once against the rerun limit. */
  async once(command: string): Promise<CheckResult> {
    const { root, timeout, forwarded } = this.settings;
    const journal = join(root, JOURNAL);
    const sizeNow = (): number => ifPresent(() => statSync(journal))?.size ?? 0;
    const size = sizeNow();
    const finished = await this.runner.run({
      run: command,
      cwd: root,
      timeout,
      env: this.environment.only(forwarded),
    });
    const flake = entriesAfter(root, size).some(({ flaky }) => flaky?.length);
    if (sizeNow() > size) truncateSync(journal, size);

    const name = `\`${redact(clip(command, 200))}\``;
    if (flake) return { ...inconclusive(`${name} met a flaky probe`, finished), flake };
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
    if (second.kind === "fail") return second;
    const then = second.kind === "pass" ? "passed" : "was inconclusive";
    return { ...first, flake: second.flake, kind: "inconclusive", summary: `${first.summary}, then ${then}` };
  }

  #crashed(command: string, output: string): boolean {
    const { crashPatterns, root } = this.settings;
    return (
      crashPatterns.some((pattern) => pattern.test(output)) ||
      isCrash(command, output, readPackage(root)?.scripts ?? {})
    );
  }

  /** Always this vise, and never one that the work could have replaced. */
  async #vise<Reply extends { exit: number }>(args: string): Promise<{ finished: Finished; reply?: Reply }> {
    const { root, timeout, forwarded, passed } = this.settings;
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
