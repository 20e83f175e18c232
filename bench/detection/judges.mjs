// The ways to notice a mistake. Each gets its own copy of a library, and gives a function that says whether it passes.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { parse, stringify } from "smol-toml";
import { baseEnv, copyOfPackage, REPOSITORY, VISE } from "../support.mjs";

const TESTS_TIMEOUT = 5000;
const SECONDS_FOR_A_CALL = 1;

/** One that `isReference` only shows which mistakes can be told from the original, so it sees those that the others miss. */
export const JUDGES = [
  { name: "longer search", isReference: true, prepare: baselineFrom(({ seconds }) => ["--time", 10 * seconds]) },
  { name: "own tests", appliesTo: ({ tests }) => tests !== undefined, prepare: ownTests },
  { name: "examples", prepare: baselineFrom(() => ["--runs", 0]) },
  { name: "baseline", prepare: baselineFrom(({ seconds }) => ["--time", seconds]) },
];

const start = (cwd, [file, ...args], options) =>
  execa(file, args.map(String), { cwd, env: baseEnv, extendEnv: false, stdin: "ignore", ...options });

/** The published files, with the test runners installed and `source` as the only entry point. */
export function projectOf({ name, source }) {
  const root = copyOfPackage(name);
  const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  writeFileSync(join(root, "package.json"), JSON.stringify({ ...manifest, exports: `./${source}`, scripts: {} }));
  writeFileSync(join(root, ".gitignore"), "node_modules/\n");
  mkdirSync(join(root, "node_modules"), { recursive: true });
  for (const runner of ["mocha", "tape"]) {
    symlinkSync(join(REPOSITORY, "node_modules", runner), join(root, "node_modules", runner));
  }
  return root;
}

function ownTests(root, { tests }) {
  const options = { reject: false, timeout: TESTS_TIMEOUT, killSignal: "SIGKILL", stdout: "ignore" };
  return async () => !(await start(root, [process.execPath, ...tests], options)).failed;
}

function baselineFrom(budgetOf) {
  return async (root, { tests }, settings) => {
    const git = (...args) =>
      start(root, ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args]);
    const commit = async () => {
      await git("add", "--all");
      await git("-c", "gc.auto=0", "commit", "--quiet", "--message", "Next step");
    };
    await git("init");
    await start(root, [...VISE, "init"]);
    await commit();
    const testing = tests ? ["--", "node", ...tests] : ["--no-tests"];
    await start(root, [...VISE, "capture", "--seed", settings.seed, ...budgetOf(settings), ...testing]);
    shortenTimeouts(join(root, "vise.toml"));
    await commit();
    await start(root, [...VISE, "record"]);
    await commit();
    return () => gatePasses(root);
  };
}

function shortenTimeouts(path) {
  const manifest = parse(readFileSync(path, "utf8"));
  for (const probe of manifest.probe) probe.timeout = SECONDS_FOR_A_CALL;
  writeFileSync(path, stringify(manifest));
}

/** A gate that gives no verdict has caught nothing, so it stops the benchmark. */
async function gatePasses(root) {
  const { stdout, stderr, exitCode } = await start(root, [...VISE, "gate", "--bail", "--quiet"], { reject: false });
  if (!/GATE (GREEN|RED|INDETERMINATE)/.test(stdout + stderr)) throw new Error(`No verdict:\n${stdout}${stderr}`);
  return exitCode === 0;
}
