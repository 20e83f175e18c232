import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Test } from "@vitest/runner";
import { optionsHash } from "../src/manifest/run-hash.js";
import { matcherOptionsSchema } from "../src/manifest/schema.js";
import { repairable } from "../src/model/failure.js";
import type { RulesVersion } from "../src/model/rules.js";
import type { Run } from "../src/model/run.js";
import { messageOf } from "../src/util/files.js";
import { currentTest, hasEnded, OUTSIDE_TEST } from "./current-test.js";
import { gistOf } from "./gist.js";
import { checkOptions, type ValueOptions } from "./options.js";
import { fileNotesOf, noteOnFile } from "./task-notes.js";
import { callSite, lineOf, TestRecorder } from "./test-recorder.js";
import { observe } from "./values.js";
import { currentFile } from "./vitest-internals.js";

interface MatcherState {
  isNot: boolean;
  poll?: boolean | undefined;
  task?: unknown;
}

type Observer = (
  recorder: TestRecorder,
  received: unknown,
  options: ValueOptions,
  rules: RulesVersion,
) => Run | Promise<Run>;
type Matcher = (this: MatcherState, received: unknown, ...args: unknown[]) => { pass: boolean; message(): string };

/** A soft matcher: it always passes here, and the recorder fails the test at its end. */
function softly(observer: Observer): Matcher {
  return function matcher(received, ...args) {
    const site = callSite(matcher);
    try {
      match(this, observer, received, args, site);
    } catch (error) {
      noteUnjudged(error, site);
      throw error;
    }
    return { pass: !this.isNot, message: () => "" };
  };
}

function match(
  { task, isNot, poll }: MatcherState,
  observer: Observer,
  received: unknown,
  args: unknown[],
  site: Error,
): void {
  const [name, given] = typeof args[0] === "object" ? [undefined, args[0]] : args;
  const options = checkOptions(matcherOptionsSchema, given ?? {});
  const recorder = TestRecorder.of(currentTest(task as Test | undefined));
  const id = recorder.matcherId(name === undefined ? undefined : String(name));
  if (hasEnded(recorder.test)) throw new Error(OUTSIDE_TEST);
  if (isNot || poll) {
    const cause = `a baseline matcher cannot be used with ${isNot ? ".not" : "expect.poll"}`;
    recorder.fail(id, repairable(cause, "compare the value itself"), site);
  } else if (recorder.claim(id, site)) {
    recorder.observe(
      id,
      { runHash: optionsHash(options), deps: new Map() },
      observer(recorder, received, options, recorder.file.rulesOf(id)),
      { site, isBlock: false },
      options.scrub,
    );
  }
}

/** The error alone could be caught, or pass for an ordinary failure. */
function noteUnjudged(error: unknown, site: Error): void {
  const file = currentFile();
  if (!file || fileNotesOf(file).fault) return;
  const line = lineOf(site, file);
  const message = messageOf(error);
  const cause = `a matcher${line ? ` at line ${line}` : ""} was not judged: ${gistOf(message.replace(/^vise: /, ""))}`;
  const remedy = message === OUTSIDE_TEST ? "move it into a test, and await what leads to it" : "correct that call";
  noteOnFile(file, { fault: { cause, remedy } });
}

export const toMatchBaseline = softly((recorder, returned, options, rules) =>
  observe(recorder, { result: { returned }, rules }, options),
);

export const toMatchBaselineTree = softly((recorder, received, options, rules) => {
  const path = received instanceof URL ? fileURLToPath(received) : received;
  if (typeof path !== "string")
    return { failure: repairable("toMatchBaselineTree was not given a path", "give it one") };
  return observe(recorder, { tree: resolve(path), rules }, options, { out: resolve(path) });
});
