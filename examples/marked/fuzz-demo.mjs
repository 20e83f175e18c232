// An upgrade of marked that passes every CommonMark example, and the input on which it differs all the same.

import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import spec from "commonmark-spec";
import fs from "fs-extra";
import { commit, git, repository, say, scene, vise } from "../stage.mjs";

async function takeMarked(version) {
  const folder = dirname(createRequire(import.meta.url).resolve(`marked-${version}/package.json`));
  await fs.copy(join(folder, "lib/marked.esm.js"), join(repository, "marked.mjs"));
}

await scene("Freeze marked 15.0.6 on every CommonMark example");
await git("init");
await takeMarked("15.0.6");
// The spec prints a tab as an arrow.
const calls = spec.tests.map(({ markdown }) => `parse(${JSON.stringify(markdown.replaceAll("→", "\t"))});\n`);
await fs.writeFile(join(repository, "api.calls.js"), `import { parse } from "./marked.mjs";\n\n${calls.join("")}`);
await fs.writeFile(
  join(repository, "vise.toml"),
  '[vise]\nversion = 1\n\n[[probe]]\nid = "api"\ncalls = "api.calls.js"\n',
);
await vise(["init"], { exit: 0 });
await commit("Declare the calls");
await vise(["record"], { exit: 0 });
await commit("Record the baseline");
const before = await git("rev-parse", "--short", "HEAD");

await scene("Upgrade to 15.0.7. The gate sees no change");
await takeMarked("15.0.7");
await vise(["gate"], { exit: 0 });

await scene("Look for an input that nobody wrote, and save it");
await vise(["fuzz", "--seed", "1", "--runs", "50000", "--save"], { exit: 1 });

await scene("Freeze what the old version did with it");
await vise(["record", "--new", "--at", before], { exit: 0 });
await vise(["gate"], { exit: 1 });
say("\nFrom now on, the gate knows this input too.");
