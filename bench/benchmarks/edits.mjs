// No edit that breaks a package may be CLEAR, and none that stops a probed module from loading may be GREEN.
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { commitAll, fuzzAfresh, start } from "../detection/commands.mjs";
import { chosenEdits } from "../edits/edits.mjs";
import { emptyFolder, REPOSITORY, recordedProject, VISE } from "../support.mjs";

const SEED = 1;

/** `probed` is what the calls file imports, and `call` what it does with that, as `it`. */
const SUBJECTS = [
  {
    name: "fast-json-stable-stringify",
    count: 20,
    sources: ["index.js"],
    test: "tape test/*.js",
    call: "it.default({ a: 1 })",
  },
  {
    name: "sprintf-js",
    count: 20,
    sources: ["src/sprintf.js"],
    test: "mocha test/test.js",
    call: 'it.sprintf("%d", 1)',
  },
  {
    ...{ name: "es-errors", count: 33, test: "tape test/index.js", probed: "es-errors/type" },
    sources: ["index.js", "range.js", "type.js"],
    call: 'new it.default("a")',
  },
  {
    name: "gopd",
    count: 20,
    sources: ["index.js", "gOPD.js"],
    test: "tape test/index.js",
    call: 'it.default([], "length")',
  },
  { name: "is-core-module", count: 35, sources: ["index.js", "core.json"], call: 'it.default("fs")' },
  { name: "statuses", count: 20, sources: ["index.js", "codes.json"], call: "it.default(404)" },
  { name: "color-string", count: 25, sources: ["index.js"], call: 'it.default.get("red")' },
  {
    ...{ name: "notes-server", count: 27, folder: "examples", test: "node --test", probed: "../src/app.js" },
    sources: ["src/app.js", "src/store.js"],
    call: "typeof it.createApp",
  },
];

export default async function* edits() {
  const results = [];
  for (const subject of SUBJECTS) results.push(...(await tryEdits(subject)));
  for (const { subject, name, verdict, gate } of results)
    if (verdict === "clear" || gate === 0) console.log(`  passed: ${subject} ${name} (${verdict}, gate ${gate})`);
  const count = (isCounted) => results.filter(isCounted).length;
  const [broken, unloaded] = [count(({ verdict }) => verdict), count(({ gate }) => gate !== undefined)];
  const [clear, green] = [count(({ verdict }) => verdict === "clear"), count(({ gate }) => gate === 0)];
  yield {
    name: `CLEAR, of ${broken} breaking edits among ${results.length}`,
    measured: `${clear} (${count(({ verdict }) => verdict === "red")} red)`,
    target: "0",
    holds: clear === 0 && broken > 0,
  };
  yield {
    name: `GREEN, of ${unloaded} that stop the probed module loading`,
    measured: `${green} (${count(({ gate }) => gate === 1)} red)`,
    target: "0",
    holds: green === 0 && unloaded > 0,
  };
}

async function tryEdits(subject) {
  const { name, count, sources, test, probed = name } = subject;
  const root = await projectOf(subject);
  const texts = [...sources, "package.json"].map((path) => [path, readFileSync(join(root, path), "utf8")]);
  const passes = async (cwd, command) => (await start(cwd, command, { reject: false, timeout: 30_000 })).exitCode === 0;
  // As a user's project would, which has the package in its node_modules.
  const user = emptyFolder();
  mkdirSync(join(user, "node_modules"));
  symlinkSync(root, join(user, "node_modules", name));
  const specifier = probed.startsWith(".") ? join(root, "probes", probed) : probed;
  const loads = () =>
    passes(user, [process.execPath, "--input-type=module", "-e", `import ${JSON.stringify(specifier)}`]);
  const testsPass = () => !test || passes(root, ["sh", "-c", `PATH=node_modules/.bin:$PATH; ${test}`]);
  if (!(await loads()) || !(await testsPass())) throw new Error(`${name} is broken before any edit`);

  const results = [];
  for (const edit of chosenEdits(Object.fromEntries(texts), { count, seed: SEED })) {
    for (const [path, text] of Object.entries(edit.files))
      text === undefined ? rmSync(join(root, path)) : writeFileSync(join(root, path), text);
    const isLoaded = await loads();
    // No test may look at a changed entry, but it is a change all the same.
    const isBroken = !isLoaded || edit.kind === "data" || !(await testsPass());
    const reply = !isBroken ? undefined : await fuzzAfresh(root, ["--runs", "0"]);
    const gate = isLoaded ? undefined : (await start(root, [...VISE, "gate"], { reject: false })).exitCode;
    results.push({ subject: name, name: edit.name, verdict: reply?.verdict, gate });
    await start(root, ["git", "reset", "--hard"]);
    await start(root, ["git", "clean", "--force", "-d"]);
    rmSync(join(root, ".vise/journal.jsonl"), { force: true });
  }
  const tried = results.filter(({ verdict }) => verdict).map(({ verdict, gate = "" }) => verdict[0] + gate);
  console.log(
    `  ${name}: ${results.length} edits; each verdict's first letter, and the gate's exit: ${tried.join(" ")}`,
  );
  return results;
}

async function projectOf({ name, folder = "node_modules", test, probed = name, call }) {
  const root = emptyFolder();
  cpSync(join(REPOSITORY, folder, name), root, { recursive: true });
  const manifest = { ...JSON.parse(readFileSync(join(root, "package.json"), "utf8")), scripts: { test } };
  const files = {
    "package.json": JSON.stringify(manifest, null, 2),
    ".gitignore": "node_modules\n",
    "probes/api.calls.js": `import * as it from "${probed}";\n\n${call};\n`,
  };
  mkdirSync(join(root, "probes"));
  for (const [path, text] of Object.entries(files)) writeFileSync(join(root, path), text);
  if (!existsSync(join(root, "node_modules")))
    symlinkSync(join(REPOSITORY, "node_modules"), join(root, "node_modules"));
  await commitAll(root);
  return recordedProject({ vise: { version: 1 }, probe: [{ id: "api", calls: "probes/api.calls.js" }] }, root);
}
