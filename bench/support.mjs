// What every benchmark shares: a recorded project, side-by-side timing, and the rows of the report.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onExit } from "signal-exit";
import { stringify } from "smol-toml";

const ROUNDS = 7;

const CLI = fileURLToPath(new URL("../dist/bin/vise.cjs", import.meta.url));
const PEAK_REPORTER = fileURLToPath(new URL("report-peak.cjs", import.meta.url));

const scratch = mkdtempSync(join(tmpdir(), "vise-bench-"));
onExit(() => rmSync(scratch, { recursive: true, force: true }));

// Node reads the extra certificates at every start, which would be counted against vise alone.
const { NODE_EXTRA_CA_CERTS: _, ...callerEnv } = process.env;
const baseEnv = { ...callerEnv, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };

/** Runs a command to its end. A failure throws, so that a gate which gave up early is never timed. */
export function run(cwd, [file, ...args], { input, env } = {}) {
  const result = spawnSync(file, args, { cwd, input, env: { ...baseEnv, ...env }, encoding: "utf8" });
  if (result.error) throw result.error;
  if (result.status !== 0) {
    throw new Error(
      `${file} ${args.join(" ")} ended with ${result.status ?? result.signal}\n${result.stdout}${result.stderr}`,
    );
  }
  return result.stdout;
}

export const vise = (cwd, ...args) => run(cwd, [process.execPath, CLI, ...args]);

/** A git repository with this manifest, given as an object, and its committed baseline. */
export function recordedProject(manifest) {
  const root = mkdtempSync(join(scratch, "project-"));
  const git = (...args) => run(root, ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args]);
  git("init");
  writeFileSync(join(root, "vise.toml"), stringify(manifest));
  for (const command of ["init", "record"]) {
    vise(root, command);
    git("add", "--all");
    git("commit", "--message", `vise ${command}`);
  }
  return root;
}

/** The peak resident memory of the vise process itself, in MiB. */
export function peakMemory(cwd, ...args) {
  const report = join(scratch, "peak");
  run(cwd, [process.execPath, "--require", PEAK_REPORTER, CLI, ...args], { env: { PEAK_REPORT: report } });
  const kibibytes = Number(readFileSync(report, "utf8"));
  rmSync(report);
  return kibibytes / 1024;
}

/** The median of what each measurement returns. They take turns, so that a busy moment falls on all alike. */
export function medians(measurements, rounds = ROUNDS) {
  const samples = measurements.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of measurements.entries()) samples[index].push(measure());
  }
  return samples.map((values) => values.sort((a, b) => a - b)[Math.floor(values.length / 2)]);
}

/** The median wall time of each task in milliseconds, after one run of each to warm the caches. */
export function medianTimes(tasks) {
  for (const task of tasks) task();
  return medians(
    tasks.map((task) => () => {
      const start = performance.now();
      task();
      return performance.now() - start;
    }),
  );
}

export function ratioRow(name, { time, floor, atMost }) {
  return {
    name,
    measured: `${(time / floor).toFixed(2)}x (${time.toFixed(0)} ms against ${floor.toFixed(0)} ms)`,
    target: `at most ${atMost}x`,
    holds: time / floor <= atMost,
  };
}

export function memoryRow(name, { mebibytes, under }) {
  return { name, measured: `${mebibytes.toFixed(0)} MiB`, target: `under ${under} MiB`, holds: mebibytes < under };
}
