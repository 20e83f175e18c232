// The arguments with which the exports of a changed file are called, by whatever calls them.

import { ENTERED_SUFFIX, type Entered, EXAMPLES_SUFFIX, LONGEST_EXAMPLE } from "../protocol.js";
import { appendLine } from "./log-file.js";
import { withAliases } from "./pins/names.js";
import { plan } from "./plan.js";
import { current, perRecording, quietly, state } from "./recording.js";
import { writeValues } from "./values/write-expression.js";

/** Of each function's calls, in one test and in one process. A hot function must not pay for more. */
const [MOST_IN_TEST, MOST_IN_PROCESS] = [2, 100];

const inProcess = new Map<string, number>();
const inTest = perRecording(() => new Map<string, number>());

export function noteEntered(module: string, name: string, given: ArrayLike<unknown>): void {
  if (!(plan.wantsExamples || plan.wantsValues) || state.isReading) return;
  const recording = (inProcess.get(name) ?? 0) < MOST_IN_PROCESS ? current() : undefined;
  if (!recording || (inTest(recording).get(name) ?? 0) >= MOST_IN_TEST) return;
  for (const counts of [inProcess, inTest(recording)]) counts.set(name, (counts.get(name) ?? 0) + 1);
  quietly(() => {
    const args = writeValues(Array.from(given), new WeakMap());
    const text = JSON.stringify(args ?? null);
    // A secret must not be written down, and a port or a temporary name means nothing in another run.
    if (!args || text.length > LONGEST_EXAMPLE || withAliases(text) !== text) return;
    const entered: Entered = { test: recording.owner, module, name, args };
    if (plan.wantsValues) appendLine(ENTERED_SUFFIX, JSON.stringify(entered));
    if (plan.wantsExamples)
      appendLine(EXAMPLES_SUFFIX, JSON.stringify({ call: { get: name, of: { name: module } }, args }));
  });
}
