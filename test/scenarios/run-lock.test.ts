import { expect, test } from "vitest";
import { expectOutcome, GREETER, manifest, type Project, parseReply, recorded, until } from "../support/index.js";

const WAITING = /wait/i;
const HELD = {
  "vise.toml": manifest({
    held: 'echo start >> "$HOME/log"; while [ -e "$HOME/hold" ]; do sleep 0.02; done; echo end >> "$HOME/log"',
  }),
};

/** A gate that keeps the lock until `$HOME/hold` is removed. */
async function holdLock(repo: Project) {
  repo.home.write({ hold: "", log: "" });
  const holder = repo.start("gate");
  await until(() => repo.home.lines("log").length === 1);
  return holder;
}

async function queue(repo: Project, command: string) {
  const waiter = repo.start(command);
  await until(() => WAITING.test(waiter.stderrSoFar()));
  return waiter;
}

test("writers queue, say so on stderr and never overlap, while status goes ahead", async () => {
  const repo = await recorded(HELD);
  const holder = await holdLock(repo);
  const waiters = await Promise.all([queue(repo, "gate --json"), queue(repo, "verify --json")]);
  expect((await repo.json("status")).state).toBe("ready");

  repo.home.remove("hold");
  expect((await holder.finished).exit).toBe(0);
  for (const waiter of waiters) expectOutcome(parseReply(await waiter.finished), "green");
  expect(repo.home.lines("log")).toEqual(["start", "end", "start", "end", "start", "end"]);
  expect(repo.exists(".vise/run.lock")).toBe(false);
});

test("a waiter takes over when the holder is killed", async () => {
  const repo = await recorded(HELD);
  const holder = await holdLock(repo);
  const waiter = await queue(repo, "gate");
  holder.signal("SIGKILL");
  await until(() => repo.home.lines("log").length === 2);
  repo.home.remove("hold");
  expect((await waiter.finished).exit).toBe(0);
  expect(repo.home.lines("log")).toEqual(["start", "start", "end"]);
});

test("a suspended holder keeps the lock, and an interrupted waiter does not release it", async () => {
  const repo = await recorded(HELD);
  const holder = await holdLock(repo);
  holder.signal("SIGSTOP");
  const impatient = await queue(repo, "gate");
  impatient.signal("SIGINT");
  expect((await impatient.finished).exit).toBe(130);
  const waiter = await queue(repo, "gate");
  expect(repo.home.lines("log")).toEqual(["start"]);

  holder.signal("SIGCONT");
  repo.home.remove("hold");
  expect([(await holder.finished).exit, (await waiter.finished).exit]).toEqual([0, 0]);
});

test("a plain file at the lock's path does not block", async () => {
  const repo = await recorded(GREETER);
  repo.write({ ".vise/run.lock": `${process.pid}\n` });
  expect(await repo.vise("gate")).toMatchObject({ exit: 0, stderr: "" });
});
