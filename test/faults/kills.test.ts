import { expect, test } from "vitest";
import { expectOutcome, isAlive, type Project, until } from "../support/index.js";
import { inTerminal } from "../support/terminal.js";
import { fractions, frozenVersion, Tally, times, versioned } from "./support.js";

/** Runs a command, and kills it after so many milliseconds. It gives how long it ran, or nothing if it was killed. */
type Victim = (repo: Project, after: number) => Promise<number | undefined>;

const plain =
  (args: string): Victim =>
  async (repo, after) => {
    const [running, began] = [repo.start(args), performance.now()];
    const timer = setTimeout(() => running.signal("SIGKILL"), after);
    const { signal } = await running.finished;
    clearTimeout(timer);
    return signal ? undefined : performance.now() - began;
  };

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
  ["record", plain("record --i-reviewed-the-diff"), times(6, 250)],
  ["gate", plain("gate"), times(3, 125)],
  ["review", review, times(3, 125)],
])(
  "SIGKILL during %s leaves the old baseline or the new one, and the next command works",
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
