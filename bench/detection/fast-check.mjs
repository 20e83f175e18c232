// Compares two versions of a module on fast-check's generic inputs, in a process that is killed when a call hangs.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { emptyFolder } from "../support.mjs";
import { start } from "./commands.mjs";

const COMPARER = fileURLToPath(new URL("fast-check-child.mjs", import.meta.url));
const POLL_MS = 50;
/** The changed side gets as long as fuzz gives it. The original gets less, so that its slow inputs waste little time. */
const HANG_MS = { original: 200, changed: 2000 };

/** Describes the first difference, if there is one in this time. Starting a process does not count as time. */
export async function firstDifference(original, changed, { seed, seconds }) {
  const progressFile = join(emptyFolder(), "progress");
  for (let left = 1000 * seconds, restarts = 0; left > 0; restarts++) {
    writeFileSync(progressFile, "");
    const command = [process.execPath, "--max-old-space-size=512", COMPARER];
    const child = start(undefined, [...command, original, changed, progressFile, seed + restarts], { reject: false });
    const { spent, isStuck } = await watch(child, progressFile, left);
    child.kill("SIGKILL");
    const { stdout, stderr } = await child;
    if (stdout !== "") return stdout;
    const { side } = progressIn(progressFile);
    if (side === "") throw new Error(`The comparison did not start:\n${stderr}`);
    if (isStuck && side === "changed") return "the changed version alone hangs or crashes";
    left -= spent;
  }
  return undefined;
}

/** Waits until the child ends, a call hangs, or the time is up. A changed side that is under way gets its answer. */
async function watch(child, progressFile, limit) {
  let [spent, stalled, last] = [0, 0, { side: "" }];
  while (child.exitCode === null && child.signalCode === null) {
    const before = performance.now();
    await sleep(POLL_MS);
    const [now, elapsed] = [progressIn(progressFile), performance.now() - before];
    if (now.side === "") continue;
    spent += elapsed;
    stalled = now.side === last.side && now.input === last.input ? stalled + elapsed : 0;
    last = now;
    if (stalled >= HANG_MS[now.side]) break;
    if (spent >= limit && stalled === 0) return { spent, isStuck: false };
  }
  return { spent, isStuck: true };
}

function progressIn(file) {
  const [side, input] = readFileSync(file, "utf8").split(/ +/);
  return { side, input };
}
