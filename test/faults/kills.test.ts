import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { blobPath, CLI, expectOutcome, isAlive, type Project, until } from "../support/index.js";
import { inTerminal } from "../support/terminal.js";
import { fractions, frozenVersion, IDS, plain, Tally, times, type Victim, versioned } from "./support.js";

const RECORD = "record --i-reviewed-the-diff";
const KILLER = fileURLToPath(new URL("kill-at.cjs", import.meta.url));
const BLOB = "/blobs/[0-9a-f]{64}$";
const LOCKFILE = "/vise\\.lock$";

/** Each runs a command that accepts version 1, with these variables, and checks that SIGKILL ended it. */
const WRITERS = {
  async record(repo: Project, env: Record<string, string>) {
    expect((await repo.vise(RECORD, { env })).signal).toBe("SIGKILL");
  },
  async review(repo: Project, env: Record<string, string>) {
    const terminal = await inTerminal(repo, "review", CLI, env);
    await terminal.sees("Reviewing 1 of 1");
    await terminal.press("a");
    expect(await terminal.sees("exit ")).toContain("exit 137");
  },
};

function blobsOnDisk(repo: Project, version: number) {
  const count = IDS.filter((id) => repo.exists(blobPath(`${id} of ${version}\n`))).length;
  return { 0: "none", [IDS.length]: "all" }[count] ?? "some";
}

test.each([
  ["record", "among the new blobs", ["rename", BLOB, 20], { version: 0, old: "all", fresh: "some" }],
  ["record", "just before the lockfile", ["rename", LOCKFILE, 1], { version: 0, old: "all", fresh: "all" }],
  ["record", "just after the lockfile", ["remove", BLOB, 1], { version: 1, old: "all", fresh: "all" }],
  ["record", "among the old blobs", ["remove", BLOB, 20], { version: 1, old: "some", fresh: "all" }],
  ["review", "just before the lockfile", ["rename", LOCKFILE, 1], { version: 0, old: "all", fresh: "all" }],
  ["review", "among the old blobs", ["remove", BLOB, 20], { version: 1, old: "some", fresh: "all" }],
] as const)(
  "SIGKILL as %s writes, %s, leaves a whole baseline, and the next recording finishes the work",
  async (command, _moment, [action, pattern, nth], left) => {
    const repo = await versioned();
    const state = () => ({ version: frozenVersion(repo), old: blobsOnDisk(repo, 0), fresh: blobsOnDisk(repo, 1) });
    repo.commit({ version: "1\n" });
    const KILL_AT = JSON.stringify({ action, pattern, nth });
    await WRITERS[command](repo, { KILL_AT, NODE_OPTIONS: `--require ${JSON.stringify(KILLER)}` });
    expect(state()).toEqual(left);

    expectOutcome(await repo.json("gate"), left.version === 1 ? "green" : "behavior");
    expect(repo.list(".vise/tmp")).toEqual([".gitignore"]);
    expectOutcome(await repo.json(`${RECORD} --allow-dirty`), "green");
    expect(state()).toEqual({ version: 1, old: "none", fresh: "all" });
  },
);

/** The clock starts at the key that accepts the change. Until then a review is a recording's first half. */
const review: Victim = async (repo, after) => {
  const terminal = await inTerminal(repo, "review");
  await terminal.sees("Reviewing 1 of 1");
  const [pid, began] = [terminal.pid(), performance.now()];
  const timer = setTimeout(() => {
    try {
      process.kill(pid, "SIGKILL");
    } catch {}
  }, after);
  await terminal.press("a");
  const screen = await terminal.sees("exit ");
  clearTimeout(timer);
  await until(() => !isAlive(pid));
  terminal.close();
  return screen.includes("exit 137") ? undefined : performance.now() - began;
};

test.each([
  ["record", plain(RECORD), times(1, 250)],
  ["gate", plain("gate"), times(1, 125)],
  ["review", review, times(1, 125)],
])(
  "SIGKILL at a random moment of %s leaves the old baseline or the new one, and the next command works",
  async (name, victim, kills) => {
    const repo = await versioned();
    const tally = new Tally();
    const moments = fractions(kills * 20);
    let [version, duration] = [0, 60_000];
    for (let landed = 0; landed < kills; ) {
      const old = frozenVersion(repo);
      repo.commit({ version: `${++version}\n` });
      // The first round runs to its end, and so tells how long the command takes.
      const took = await victim(repo, version === 1 ? duration : duration * (moments.pop() ?? 0));
      if (took === undefined) landed++;
      else duration = took;

      const now = frozenVersion(repo);
      expect(name === "gate" ? [old] : took ? [version] : [old, version]).toContain(now);
      expectOutcome(await repo.json("gate"), now === version ? "green" : "behavior");
      expect(repo.list(".vise/tmp")).toEqual([".gitignore"]);
      if (took === undefined) tally.add(now === old ? "old" : "new");
    }
    tally.report(`SIGKILL during ${name}`);
  },
);
