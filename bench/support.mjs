// What every benchmark shares: a recorded project, side-by-side timing, and the rows of the report.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onExit } from "signal-exit";
import { stringify } from "smol-toml";

const ROUNDS = 5;

export const REPOSITORY = fileURLToPath(new URL("..", import.meta.url));
const CLI = join(REPOSITORY, "dist/bin/vise.cjs");
const VITEST = join(REPOSITORY, "node_modules/vitest");
const PEAK_REPORTER = join(REPOSITORY, "bench/report-peak.cjs");

const scratch = mkdtempSync(join(tmpdir(), "vise-bench-"));
onExit(() => rmSync(scratch, { recursive: true, force: true }));

// Node reads the extra certificates at every start, which would be counted against vise alone.
const { NODE_EXTRA_CA_CERTS: _, ...callerEnv } = process.env;
export const baseEnv = { ...callerEnv, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };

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

export const VISE = [process.execPath, CLI];

export const vise = (cwd, ...args) => run(cwd, [...VISE, ...args]);

export const vitest = (cwd, ...args) => run(cwd, [process.execPath, join(VITEST, "vitest.mjs"), "run", ...args]);

/** The floor: the same commands, two at a time, with nothing compared. */
export const xargs = (cwd, commands) =>
  run(cwd, ["xargs", "-0", "-n1", "-P2", "sh", "-c"], { input: commands.join("\0") });

export const emptyFolder = () => mkdtempSync(join(scratch, "project-"));

/** Runs a suite under the reporter. A narrowed or idle reporter exits 0 too, so the verdict is checked. */
export function vitestWithReporter(cwd, probes) {
  const output = vitest(cwd, "--reporter=vise");
  if (!output.includes(`GATE GREEN — ${probes}/${probes}`)) throw new Error(`Not every probe was judged:\n${output}`);
}

/** A folder with one test file, in which vise, Vitest and execa are installed. */
export function suite(source) {
  const root = emptyFolder();
  // A copy, because Vite would transform a linked package as if it were the project's own source.
  for (const name of ["package.json", "dist"]) {
    cpSync(join(REPOSITORY, name), join(root, "node_modules/vise", name), { recursive: true });
  }
  for (const name of ["vitest", "execa"])
    symlinkSync(join(REPOSITORY, "node_modules", name), join(root, "node_modules", name));
  writeFileSync(join(root, ".gitignore"), "node_modules/\n");
  writeFileSync(join(root, "package.json"), JSON.stringify({ type: "module" }));
  writeFileSync(join(root, "suite.test.js"), source);
  return root;
}

/** A copy of an installed package's files. */
export function copyOfPackage(name) {
  const root = emptyFolder();
  cpSync(join(REPOSITORY, "node_modules", name), root, { recursive: true });
  return root;
}

/** A manifest of this many tiny probes. */
export const echoing = (count) => ({
  vise: { version: 1, jobs: 2 },
  probe: Array.from({ length: count }, (_, n) => ({ id: `p${n}`, run: `echo ${n}` })),
});

/** A git repository with this manifest, given as an object, and its committed baseline. */
export function recordedProject(manifest, root = emptyFolder()) {
  const git = (...args) => run(root, ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args]);
  git("init");
  writeFileSync(join(root, "vise.toml"), stringify(manifest));
  for (const command of ["init", "record"]) {
    vise(root, command);
    git("add", "--all");
    git("-c", "gc.auto=0", "commit", "--quiet", "--message", `vise ${command}`);
  }
  return root;
}

/** Runs vise once, for its output, its wall time, and the peak resident memory of its own process. */
export function measuredRun(cwd, ...args) {
  const report = join(scratch, "peak");
  const command = [process.execPath, "--require", PEAK_REPORTER, CLI, ...args];
  const start = performance.now();
  const stdout = run(cwd, command, { env: { PEAK_REPORT: report } });
  const time = performance.now() - start;
  const mebibytes = Number(readFileSync(report, "utf8")) / 1024;
  rmSync(report);
  return { stdout, time, mebibytes };
}

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/**
 * The median wall time of each task in milliseconds. They take turns, so that a busy moment falls on all alike.
 * None is warmed up: recording has just read the same files, and the median leaves out a slow first run.
 */
export function medianTimes(tasks, rounds = ROUNDS) {
  const samples = tasks.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, task] of tasks.entries()) {
      const start = performance.now();
      task();
      samples[index].push(performance.now() - start);
    }
  }
  return samples.map(median);
}

export function ratioRow(name, { time, floor, atMost }) {
  return {
    name,
    measured: `${(time / floor).toFixed(2)}x (${time.toFixed(0)} ms against ${floor.toFixed(0)} ms)`,
    target: `at most ${atMost}x`,
    holds: time / floor <= atMost,
  };
}

export function addedTimeRow(name, { time, floor, atMost }) {
  return {
    name,
    measured: `${(time - floor).toFixed(0)} ms (${time.toFixed(0)} ms against ${floor.toFixed(0)} ms)`,
    target: `at most ${atMost} ms`,
    holds: time - floor <= atMost,
  };
}

export function memoryRow(name, { mebibytes, under }) {
  return { name, measured: `${mebibytes.toFixed(0)} MiB`, target: `under ${under} MiB`, holds: mebibytes < under };
}
