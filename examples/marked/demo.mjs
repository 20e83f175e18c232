// Two real upgrades of the Markdown renderer marked, judged by vise: one changes the output, one does not.

import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import spec from "commonmark-spec";
import fs from "fs-extra";
import { commit, fail, git, repository, say, scene, vise } from "../stage.mjs";

const USAGE = "usage: npm run demo [-- --all | --every N]";

function chooseExamples() {
  try {
    const { values } = parseArgs({ options: { all: { type: "boolean" }, every: { type: "string", default: "39" } } });
    const stride = values.all ? 1 : Number(values.every);
    if (!Number.isInteger(stride) || stride < 1 || stride > spec.tests.length) {
      throw new Error(`--every takes a whole number from 1 to ${spec.tests.length}`);
    }
    return spec.tests.filter(({ number }) => number % stride === 0);
  } catch (error) {
    return fail(`${error.message}\n${USAGE}`);
  }
}

const caseFile = (example) => `cases/${String(example.number).padStart(3, "0")}.md`;

async function vendorMarked(version) {
  const packageFile = createRequire(import.meta.url).resolve(`marked-${version}/package.json`);
  const installed = (await fs.readJson(packageFile)).version;
  if (installed !== version) fail(`marked-${version} holds marked ${installed}. Run npm ci.`);

  const target = join(repository, "vendor/marked");
  await fs.emptyDir(target);
  await fs.copy(dirname(packageFile), target);
}

async function upgradeMarked(version) {
  await vendorMarked(version);
  await commit(`Upgrade marked to ${version}`);
  say(`git sees ${await git("diff", "--shortstat", "HEAD~")}.`);
}

const examples = chooseExamples();
const manifest = await fs.readFile(fileURLToPath(new URL("vise.toml", import.meta.url)), "utf8");

await scene("Declare what to watch");
await git("init");
await vendorMarked("15.0.7");
for (const example of examples) {
  // The spec prints a tab as an arrow.
  await fs.outputFile(join(repository, caseFile(example)), example.markdown.replaceAll("→", "\t"));
}
await fs.writeFile(join(repository, "vise.toml"), manifest);
say(
  `A new repository holds marked 15.0.7, ${examples.length} of CommonMark's ${spec.tests.length} examples, and this vise.toml:\n`,
);
say(manifest.trimEnd().replace(/^(?=.)/gm, "    "));
await vise(["init"], { exit: 0 });
await commit("Declare the probes");

await scene("Freeze what marked 15.0.7 does");
await vise(["record"], { exit: 0 });
await commit("Record the baseline");
await vise(["gate"], { exit: 0 });

await scene("Upgrade to 15.0.11. Only a patch release: is it safe?");
await upgradeMarked("15.0.11");
await vise(["gate"], { exit: 1 });

await scene("See what changed");
await vise(["verify"], { exit: 1 });

await scene("Ask as a program would");
const { failures, next } = await vise(["gate", "--json"], { exit: 1 });
const changed = examples.filter((example) => failures[`render:${caseFile(example)}`]?.class === "behavior");
if (changed.length !== Object.keys(failures).length) {
  fail(`not every failure is a changed example: ${Object.keys(failures).join(", ")}`);
}
say(`next.action: ${next.action}`);
say(`Examples that differ: ${changed.map(({ number }) => number).join(", ")}`);

await scene("The new output is wanted, so a person accepts it");
const { candidate } = await vise(["record", "--preview", "--json"], { exit: 0 });
say(`candidate: ${candidate}`);
await vise(["record", "--accept", candidate], { exit: 0 });
await commit("Accept the output of marked 15.0.11");

await scene("Upgrade to 15.0.12, which has a new build system");
await upgradeMarked("15.0.12");
await vise(["gate"], { exit: 0 });

say(`\n15.0.7 to 15.0.11 changed ${changed.length} of ${examples.length} examples. 15.0.11 to 15.0.12 changed none.`);
if (examples.length < spec.tests.length) say(`For all ${spec.tests.length} examples: npm run demo -- --all`);
