// A mistake in a server that its own tests pass, and what `vise fuzz` makes of it with no set-up.

import { join } from "node:path";
import { fileURLToPath } from "node:url";
import fs from "fs-extra";
import { commit, git, npmTest, repository, say, scene, vise } from "./stage.mjs";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

async function edit(from, to) {
  const path = join(repository, "src/app.js");
  await fs.writeFile(path, (await fs.readFile(path, "utf8")).replace(from, to));
  say(`- ${from}\n+ ${to}`);
}

await scene("An Express server with four tests, and no set-up for vise");
await git("init");
await fs.copy(here("notes-server"), repository);
// vise's own packages stand in for an install.
await fs.symlink(here("../node_modules"), join(repository, "node_modules"));
await fs.writeFile(join(repository, ".gitignore"), "node_modules\n");
await commit("A server for notes");

await scene("A refactor drops a comparison that looks needless. The tests still pass");
await edit("pinned: row.pinned === 1", "pinned: row.pinned");
await npmTest();

await scene("vise runs the same tests on the old code and the new, and looks at all that they show");
await vise(["fuzz", "--runs", "0"], { exit: 1 });

await scene("Another way to write it keeps the behavior");
await edit("pinned: row.pinned", "pinned: Boolean(row.pinned)");
await vise(["fuzz", "--runs", "0"], { exit: 0 });
