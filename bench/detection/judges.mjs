// The ways to notice a mistake. Each gets its own copy of a library, and gives a function that judges the
// copy as it then stands: whether a mistake `isCaught`, and perhaps a `remark` for the reader.
import { copyFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parse, stringify } from "smol-toml";
import { copyOfPackage, REPOSITORY, VISE } from "../support.mjs";
import { commitAll, fuzzAfresh, start } from "./commands.mjs";
import { firstDifference } from "./fast-check.mjs";

const TESTS_TIMEOUT = 5000;
const SECONDS_FOR_A_CALL = 1;
/** The first leaves time only for the examples. `--runs` could outlast the default time, and puts no limit on shrinking. */
const SHORT_SECONDS = [0.000001, 0.5];

/** One that `isReference` only shows which mistakes can be told from the original, so it sees those that the others miss. */
export const JUDGES = [
  { name: "longer search", isReference: true, prepare: baselineFrom(({ seconds }) => ["--time", 10 * seconds]) },
  { name: "own tests", appliesTo: ({ tests }) => tests !== undefined, prepare: ownTests },
  { name: "examples", prepare: baselineFrom(() => ["--runs", 0]) },
  { name: "baseline", prepare: baselineFrom(({ seconds }) => ["--time", seconds]) },
  { name: "fuzz", prepare: fuzz },
  { name: "fast-check", isQuickToPrepare: true, prepare: fastCheck },
];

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
  return async () => ({ isCaught: (await start(root, [process.execPath, ...tests], options)).failed });
}

const testing = (tests) => (tests ? ["--", "node", ...tests] : ["--no-tests"]);

async function fuzz(root, { tests }, { seed, seconds }) {
  await commitAll(root);
  const search = (time) => fuzzAfresh(root, ["--seed", seed, "--time", time, ...testing(tests)]);
  return async () => {
    // A seed's inputs come in one order, so the full time would find whatever the first of them find.
    let reply;
    for (const time of [...SHORT_SECONDS, seconds]) {
      reply = await search(time);
      if (reply.exitCode === 1) break;
    }
    return { isCaught: reply.exitCode === 1, remark: remarkOn(reply) };
  };
}

function remarkOn({ verdict, inputs, next, differences, out_of_contract: [outside] }) {
  const aside = outside && differences.length === 0 ? `; out of contract, ${outside.input} differs` : "";
  return `${verdict} after ${inputs} inputs; ${next.detail}${aside}`;
}

function fastCheck(root, { source }, settings) {
  const changed = join(root, source);
  const original = join(dirname(changed), `original-${basename(changed)}`);
  copyFileSync(changed, original);
  return async () => {
    const remark = await firstDifference(original, changed, settings);
    return { isCaught: remark !== undefined, remark };
  };
}

function baselineFrom(budgetOf) {
  return async (root, { tests }, settings) => {
    await commitAll(root);
    await start(root, [...VISE, "init"]);
    await commitAll(root);
    await start(root, [...VISE, "capture", "--seed", settings.seed, ...budgetOf(settings), ...testing(tests)]);
    shortenTimeouts(join(root, "vise.toml"));
    await commitAll(root);
    await start(root, [...VISE, "record"]);
    await commitAll(root);
    return async () => ({ isCaught: !(await gatePasses(root)) });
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
