import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { expectOutcome, project, temporaryFolder, until } from "../support/index.js";
import { fractions, frozenVersion, plain, Tally, times, versioned } from "./support.js";

const SHOP = {
  "package.json":
    '{ "name": "shop", "type": "module", "exports": "./index.js", "scripts": { "test": "node check.js" } }',
  "index.js": "export const shipping = (total) => (total > 4999 ? 0 : 490);\n",
  "check.js": 'import { shipping } from "./index.js";\nshipping(20);\n',
  "vise.toml": "[vise]\nversion = 1\n",
};

/** A round that runs to its end tells how long the command takes, and is not counted. */
async function killAtRandom(name, kills, round) {
  const tally = new Tally();
  const moments = fractions(kills * 20);
  let duration;
  for (let landed = 0; landed < kills; ) {
    const { took, outcome } = await round(duration === undefined ? 60_000 : duration * (moments.pop() ?? 0));
    duration = took ?? duration;
    if (took !== undefined) continue;
    landed++;
    tally.add(outcome);
  }
  tally.report(`SIGKILL during ${name}`);
}

/** Every process that a search starts has a temporary folder inside vise's own. */
function processesUsing(folder) {
  return readdirSync("/proc").filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/environ`, "latin1").includes(folder);
    } catch {
      return false;
    }
  });
}

test("SIGKILL during capture leaves the user's files as they were or with whole calls, and no process", async () => {
  const repo = project(SHOP);
  const env = { TMPDIR: temporaryFolder().root };
  const command = "capture --seed 1 --runs 600";
  let whole;
  await killAtRandom("capture", times(1, 20), async (after) => {
    const took = await plain(command, { env })(repo, after);
    await until(() => processesUsing(env.TMPDIR).length === 0);
    expect(["", "vise.toml"]).toContain(repo.git("diff", "--name-only"));
    const outcome = repo.exists("probes/api.calls.js") ? "written" : "unchanged";
    if (took === undefined) expect((await repo.json(command, { env })).exit).toBe(0);
    whole ??= repo.snapshot("probes", "vise.toml");
    expect(repo.snapshot("probes", "vise.toml")).toEqual(whole);
    repo.git("checkout", "--quiet", ".");
    repo.remove("probes");
    return { took, outcome };
  });
});

test("SIGKILL during fuzz changes no file, leaves no process, and spoils no old side", async () => {
  const repo = project(SHOP);
  repo.replace("index.js", "> 4999", ">= 4999");
  const command = "fuzz --seed 1 --runs 2000";
  await killAtRandom("fuzz", times(1, 20), async (after) => {
    const env = { TMPDIR: temporaryFolder().root };
    const took = await plain(command, { env })(repo, after);
    await until(() => processesUsing(env.TMPDIR).length === 0);
    expect(repo.git("status", "--porcelain")).toBe(" M index.js");
    if (took === undefined)
      expect((await repo.json(command, { env })).differences).toMatchObject([{ input: "shipping(4999)" }]);
    repo.remove(".vise");
    return { took, outcome: "unchanged" };
  });
});

test("SIGKILL during merge leaves git's conflict or the joined baseline, and the next merge finishes the work", async () => {
  const repo = await versioned();
  const recordOn = async (branch, files) => {
    repo.git("checkout", "--quiet", branch);
    repo.commit(files);
    await repo.vise("record --i-reviewed-the-diff");
    repo.commit();
  };
  for (const branch of ["ours", "theirs"]) repo.git("branch", branch);
  await recordOn("theirs", { version: "1\n" });
  // Both record the same results at different commits, which git cannot join.
  await recordOn("ours", { version: "1\n", other: "" });
  await killAtRandom("merge", times(1, 60), async (after) => {
    expect((await repo.shell("git merge theirs && exit 9; rm .vise/blobs/*")).exit).toBe(0);
    const conflicted = repo.read("vise.lock");
    const took = await plain("merge")(repo, after);
    const outcome = repo.read("vise.lock") === conflicted ? "conflict" : `joined at version ${frozenVersion(repo)}`;
    expect((await repo.json("merge")).exit).toBe(0);
    expect(frozenVersion(repo)).toBe(1);
    expectOutcome(await repo.json("gate"), "green");
    repo.git("reset", "--quiet", "--hard");
    return { took, outcome };
  });
});
