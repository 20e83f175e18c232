import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { expectOutcome, isAlive, manifest, parseReply, recorded, until } from "../support/index.js";
import { fractions, frozenVersion, Tally, times, versioned } from "./support.js";

const RECORD = "record --i-reviewed-the-diff --allow-dirty";

test("8 gates and records at once take turns, and each gate judges a whole baseline", async () => {
  const repo = await versioned();
  const tally = new Tally();
  const choices = fractions(8 * times(1, 40));
  for (let version = 1; choices.length > 0; version++) {
    repo.commit({ version: `${version}\n` });
    const commands = choices.splice(0, 8).map((choice, at) => (at === 7 || choice < 0.4 ? RECORD : "gate"));
    const before = repo.journal().length;
    const replies = await Promise.all(commands.map((command) => repo.json(command)));

    expect(replies.filter(({ exit }) => exit > 1)).toEqual([]);
    const turns = repo.journal().slice(before);
    const firstRecord = turns.findIndex(({ e }) => e === "record");
    expect(turns.map(({ verdict }) => verdict)).toEqual(commands.map((_, at) => (at < firstRecord ? "red" : "green")));
    expect(replies.map(({ exit }) => exit).sort()).toEqual(
      turns.map(({ verdict }) => Number(verdict === "red")).sort(),
    );
    expect(frozenVersion(repo)).toBe(version);
    for (const { e, verdict } of turns) tally.add(`${e} ${verdict}`);
  }
  tally.report("8 at once");
});

test("a holder that is suspended past its probes' timeout resumes to the right verdict, and so does the waiter", async () => {
  const probes = Object.fromEntries([..."abcd"].map((id) => [id, { run: "sleep 0.03; cat version", timeout: 1 }]));
  const repo = await recorded({ "vise.toml": manifest(probes), version: "0" });
  const tally = new Tally();
  for (const moment of fractions(times(2, 40))) {
    const holder = repo.start("gate --json");
    await until(() => repo.exists(".vise/run.lock") || !isAlive(holder.pid));
    await sleep(100 * moment);
    holder.signal("SIGSTOP");
    const waiter = repo.start(`${RECORD} --json`);
    await sleep(1500);
    tally.add(waiter.stderrSoFar().includes("waiting") ? "waited" : "went first");
    holder.signal("SIGCONT");
    for (const { finished } of [holder, waiter]) expectOutcome(parseReply(await finished), "green");
  }
  tally.report("a suspended gate");
});

test("with its stdout closed, a command is exit 2 and says why, and the baseline stays whole", async () => {
  const repo = await versioned();
  const tally = new Tally();
  for (const [at, choice] of fractions(times(3, 60)).entries()) {
    const command = ["gate", "verify --json", RECORD][Math.floor(choice * 3)];
    const old = frozenVersion(repo);
    repo.commit({ version: `${at + 1}\n` });
    const script = `rm -f ~/closed; { until [ -e ~/closed ]; do sleep 0.01; done; vise ${command}; echo "exit $?" >&2; } |
      { exec <&-; touch ~/closed; }`;
    expect((await repo.shell(script)).stderr).toMatch(/^vise.*\n(next: .*\n)?exit 2\n$/);
    // A recording that could not show its diff has not been reviewed.
    expect(frozenVersion(repo)).toBe(old);
    tally.add(command.split(" ")[0]);
  }
  tally.report("a closed stdout");
});
