import { expect, test } from "vitest";
import { explanation, manifest, recorded, requireTool } from "../support/index.js";
import { vitestProject } from "../support/vitest.js";
import { lines } from "./support.js";

async function coverageUnder(repo, ...limits: string[]) {
  requireTool("bwrap", ["--dev-bind", "/", "/", "true"], "bubblewrap");
  const vise = [process.execPath, vitestProject().path("node_modules/vise/dist/bin/vise.cjs"), "coverage", "--json"];
  return JSON.parse((await repo.spawn("bwrap", ["--dev-bind", "/", "/", ...limits, ...vise]).finished).stdout);
}

const APP = { "vise.toml": manifest({ idle: "true" }), "old.js": "one();\ntwo();\n" };

test("with a read-only .git, a new file is not executed and a moved one is still a rename", async () => {
  const repo = await recorded(APP);
  repo.git("config", "core.splitIndex", "true");
  repo.git("update-index", "--split-index");
  await repo.shell("mv old.js moved.js; echo 'never();' > new.js");
  const { files, notes } = await coverageUnder(repo, "--ro-bind", repo.path(".git"), repo.path(".git"));
  expect([files, notes]).toEqual([{ "new.js": lines({ not_executed: [1] }) }, [expect.stringContaining("renamed")]]);
});

test("a folder that git cannot read is refused", async () => {
  const repo = await recorded(APP);
  await repo.shell("mkdir closed; echo 'never();' > closed/new.js; chmod 0 closed");
  const reply = await coverageUnder(repo, "--cap-drop", "ALL");
  await repo.shell("chmod 755 closed");
  expect([reply.exit, explanation(reply)]).toEqual([2, expect.stringContaining("closed/")]);
});
