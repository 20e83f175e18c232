import type { Metric } from "../manifest/expand.js";
import type { CommandSpec } from "../manifest/schema.js";
import { type Failure, forOperator, repairable } from "../model/failure.js";
import type { Fallible } from "../model/run.js";
import { Capture, Tail } from "../process/capture.js";
import type { CommandRunner } from "../process/command-runner.js";
import { unlessSuccessful } from "../process/endings.js";
import { clip } from "../text/phrases.js";
import { KIB } from "../util/files.js";
import type { Reading } from "../verdict/metrics.js";

// The commands around the probes: setup, fingerprints and metrics. They must exit 0.

const ANSWER_LIMIT = 256 * KIB;
const FINGERPRINT_TIMEOUT = 30;
const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

/** For `coverage` it gets VISE_COVERAGE, so that it can make an instrumented build. Nothing reads that folder. */
export async function runSetup(runner: CommandRunner, { coverage = false } = {}): Promise<Failure | undefined> {
  const { setup } = runner.manifest;
  if (!setup) return undefined;
  const tail = new Tail();
  const env = coverage ? { ...setup.env, VISE_COVERAGE: runner.scratch.freshFolder() } : setup.env;
  const ending = await runner.run({ ...setup, env }, (_stream, bytes) => tail.add(bytes));
  runner.refreshEnvironment();
  const failure = unlessSuccessful(ending, tail.text, `make \`${clip(setup.run, 100)}\` succeed`);
  return failure && { ...failure, cause: `setup: ${failure.cause}` };
}

/** What each fingerprint command prints. */
export async function takeFingerprint(runner: CommandRunner): Promise<Fallible<Map<string, string>>> {
  const printed = new Map<string, string>();
  for (const run of runner.manifest.env.fingerprint) {
    const { seen, failure } = await ask(runner, { run, timeout: FINGERPRINT_TIMEOUT, env: {} });
    if (failure) {
      const remedy = "install that tool, or ask the operator to change [env] fingerprint";
      return { failure: forOperator(`the fingerprint \`${clip(run, 100)}\`: ${failure.cause}`, remedy) };
    }
    printed.set(run, seen.either);
  }
  return { seen: printed };
}

export async function measure(metric: Metric, runner: CommandRunner): Promise<Reading> {
  const version = metric.version_cmd ? await ask(runner, { ...metric, run: metric.version_cmd }) : undefined;
  if (version?.failure) {
    const remedy = "install the measuring tool, or ask the operator to change version_cmd";
    return { failure: forOperator(`version_cmd: ${version.failure.cause}`, remedy) };
  }
  const { seen, failure } = await ask(runner, metric);
  if (failure) return { failure };
  const value = Number(seen.stdout);
  if (NUMBER.test(seen.stdout) && Number.isFinite(value)) {
    return { seen: { value, toolVersion: version?.seen.either ?? "" } };
  }
  return { failure: repairable(`printed "${clip(seen.stdout, 80)}"`, "a metric must print exactly one finite number") };
}

/** A command's short answer, trimmed. `either` falls back to stderr, where tools such as Java print their version. */
async function ask(runner: CommandRunner, command: CommandSpec): Promise<Fallible<{ stdout: string; either: string }>> {
  const captures = { stdout: new Capture(ANSWER_LIMIT), stderr: new Capture(ANSWER_LIMIT) };
  const ending = await runner.run(command, (stream, bytes) => captures[stream].add(bytes));
  const [stdout, stderr] = [captures.stdout.bytes.toString(), captures.stderr.bytes.toString()];
  const failure = unlessSuccessful(ending, stderr, "make the command exit 0");
  if (failure) return { failure };
  // In a pipeline the exit code is the last command's, so `tool --version | head -1` succeeds without the tool.
  const missing = /^(\/bin\/)?sh: .*not found$/m.exec(stderr)?.[0];
  if (missing) return { failure: repairable(`a command was not found (${clip(missing, 200)})`, "install it") };
  if (captures.stdout.truncated || captures.stderr.truncated) {
    return { failure: repairable(`printed more than the limit of ${ANSWER_LIMIT} bytes`, "make it print less") };
  }
  return { seen: { stdout: stdout.trim(), either: stdout.trim() || stderr.trim() } };
}
