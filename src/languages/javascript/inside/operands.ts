// The strings and numbers that the changed lines work on, in each test.

import { types } from "node:util";
import { OPERANDS_SUFFIX } from "../protocol.js";
import { appendLine } from "./log-file.js";
import { withAliases } from "./pins/names.js";
import { plan } from "./plan.js";
import { current, perRecording, quietly } from "./recording.js";

/** A hot loop must not pay for more reports than this in one test. */
const MOST_REPORTS = 200;
const LONGEST_TEXT = 500;

const seenIn = perRecording(() => ({ reports: 0, texts: new Set<string>() }));

export function noteOperand(variable: unknown, keys: readonly (string | number)[]): void {
  const recording = plan.wantsValues ? current() : undefined;
  if (!recording || seenIn(recording).reports++ >= MOST_REPORTS) return;
  quietly(() => {
    const value = keys.reduce(partOf, variable);
    const text = typeof value === "string" || typeof value === "number" ? withAliases(String(value)) : undefined;
    const { texts } = seenIn(recording);
    if (text === undefined || text.length > LONGEST_TEXT || texts.has(text)) return;
    texts.add(text);
    appendLine(OPERANDS_SUFFIX, JSON.stringify([recording.owner, text]));
  });
}

/** Only one side reports, so it must run no getter and no trap. The keys after a string's are those of its methods. */
function partOf(owner: unknown, key: string | number): unknown {
  if (Object(owner) !== owner) return owner;
  if (types.isProxy(owner)) return undefined;
  // A getter, such as that of a Vue ref, mostly gives a field of nearly its name.
  return (Object.getOwnPropertyDescriptor(owner, key) ?? Object.getOwnPropertyDescriptor(owner, `_${key}`))?.value;
}
