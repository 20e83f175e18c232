// Whether fuzz finds no difference in changes that alter no behavior. Three seconds do not reach all of a rewritten library.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { minifySync } from "rolldown/utils";
import { globSync } from "tinyglobby";
import { commitAll, fuzzAfresh } from "../detection/commands.mjs";
import { ORIGINAL, README, REFACTORED } from "../false-alarms/tickets.mjs";
import { copyOfPackage, emptyFolder, REPOSITORY, run } from "../support.mjs";

const SEEDS = Number(process.env.VISE_SEEDS ?? 10);
const SECONDS = 3;
const TSC = join(REPOSITORY, "node_modules/.bin/tsc");

/** `create` makes a project, and `change` rewrites the `files` in it. */
const CHANGES = [
  library("semver-7.7.2", "minified", minify, ["index.js", "{classes,functions,internal,ranges}/*.js"]),
  library("minimist", "minified", minify, ["index.js"]),
  library("big.js", "minified", minify, ["big.js", "big.mjs"]),
  library("yaml", "down-levelled", downLevel, ["dist/**/*.js"]),
  library("marked-15.0.12", "down-levelled", downLevel, ["lib/marked.esm.js"]),
  {
    name: "Clock, random numbers and a cache, refactored",
    create: tickets,
    change: (root, [file]) => writeFileSync(join(root, file), REFACTORED),
    files: ["index.js"],
  },
];

export default async function* falseAlarms() {
  for (const { name, create, change, files } of CHANGES) {
    const root = create();
    await commitAll(root);
    change(root, globSync(files, { cwd: root }));
    const counts = [];
    for (let seed = 1; seed <= SEEDS; seed++) {
      const reply = await fuzzAfresh(root, ["--no-tests", "--seed", seed, "--time", SECONDS]);
      const isRight = reply.differences.length === 0 && reply.inputs > 0;
      if (isRight) counts.push(reply.inputs);
      if (!isRight || reply.out_of_contract.length > 0)
        console.log(
          `  ${name}, seed ${seed}: ${JSON.stringify({ ...reply, lines: undefined, not_compared: undefined }, null, 2)}`,
        );
    }
    const inputs = counts.reduce((sum, count) => sum + count, 0).toLocaleString("en-US");
    yield {
      name,
      measured: `${counts.length} of ${SEEDS} with no difference, ${inputs} inputs`,
      target: `all ${SEEDS}`,
      holds: counts.length === SEEDS,
    };
  }
}

function library(name, how, change, files) {
  return { name: `${name}, ${how}`, create: () => copyOfPackage(name), change, files };
}

function minify(root, files) {
  const options = { compress: { keepNames: { function: true, class: true } }, mangle: { keepNames: true } };
  for (const file of files) {
    const path = join(root, file);
    const { code, errors } = minifySync(file, readFileSync(path, "utf8"), {
      ...options,
      module: file.endsWith(".mjs"),
    });
    if (errors.length > 0) throw new Error(`${file} was not minified: ${errors[0].message}`);
    writeFileSync(path, code);
  }
}

/**
 * Two settings keep the behavior: below ES2018, a spread becomes `Object.assign`, which treats a `__proto__` key in another
 * way, and without `useDefineForClassFields`, a field that has no value is dropped.
 */
function downLevel(root, files) {
  const outDir = emptyFolder();
  const options = ["--allowJs", "--noCheck", "--noResolve", "--target", "es2018", "--module", "preserve"];
  run(root, [TSC, ...options, "--useDefineForClassFields", "--rootDir", ".", "--outDir", outDir, ...files]);
  cpSync(outDir, root, { recursive: true });
}

function tickets() {
  const root = emptyFolder();
  writeFileSync(join(root, "package.json"), JSON.stringify({ name: "tickets", type: "module", exports: "./index.js" }));
  writeFileSync(join(root, "README.md"), README);
  writeFileSync(join(root, "index.js"), ORIGINAL);
  return root;
}
