// How fast fuzz compares two versions of marked, how soon it starts, and whether its memory grows.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parse as parseOld } from "marked-15.0.11";
import { parse as parseNew } from "marked-15.0.12";
import { median, REPOSITORY, run } from "../support.mjs";
import { fuzz, MARKDOWN, startFuzz, upgraded } from "../upgrade.mjs";

const SECONDS = 10;

export default async function* fuzzing() {
  const root = await upgraded("marked-15.0.11", "marked-15.0.12");
  await fuzz(root, "--runs", 0);

  const [first, madeUp] = ["trying the examples", "fuzzing"].map((stage) =>
    median(Array.from({ length: 3 }, () => millisecondsUntil(root, stage))),
  );
  yield {
    name: "First input, with the old side cached",
    measured: `${first.toFixed(0)} ms (made up: ${madeUp.toFixed(0)} ms)`,
    target: "at most 2000 ms",
    holds: first <= 2000,
  };

  const bare = bareRate();
  const rate = (await fuzz(root, "--seed", 1, "--time", SECONDS)).inputs / SECONDS;
  yield {
    name: "Inputs a second, against a bare loop",
    measured: `${(rate / bare).toFixed(2)}x (${rate.toFixed(0)} against ${bare.toFixed(0)})`,
    target: "at least 0.33x",
    holds: rate / bare >= 1 / 3,
  };

  const samples = await mebibytesEachSecond(startFuzz(root, "--seed", 1, "--time", 10 * SECONDS));
  const [early, late] = [SECONDS, 10 * SECONDS].map((end) => Math.max(...samples.slice(0, end + 1)));
  yield {
    name: "Memory of all its processes, 100 s against 10 s",
    measured: `${(late / early).toFixed(2)}x (${late.toFixed(0)} against ${early.toFixed(0)} MiB)`,
    target: "at most 1.25x",
    holds: late / early <= 1.25,
  };
}

/** From the start of Node until this stage is first reported. */
function millisecondsUntil(root, stage) {
  const script = `import { fuzz } from ${JSON.stringify(join(REPOSITORY, "dist/api.js"))};
    await fuzz({ tests: false, onEvent: ({ stage }) => stage === "${stage}" && (console.log(performance.now()), process.exit()) });`;
  return Number(run(root, [process.execPath, "--input-type=module", "--eval", script]));
}

/** It makes no inputs: it goes round commonmark's examples. */
function bareRate() {
  let count = 0;
  for (const end = performance.now() + 1000 * SECONDS; performance.now() < end; count++) {
    const text = MARKDOWN[count % MARKDOWN.length];
    if (parseOld(text) !== parseNew(text)) throw new Error(`The versions differ on ${JSON.stringify(text)}`);
  }
  return count / SECONDS;
}

async function mebibytesEachSecond(running) {
  const samples = [];
  while ((await Promise.race([running, sleep(1000)])) === undefined) samples.push(kibibytesUnder(running.pid) / 1024);
  return samples;
}

function kibibytesUnder(pid) {
  try {
    const own = /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0;
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? [];
    return children.reduce((sum, child) => sum + kibibytesUnder(child), Number(own));
  } catch {
    // It has just ended.
    return 0;
  }
}
