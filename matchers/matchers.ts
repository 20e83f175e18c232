import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Test } from "@vitest/runner";
import { optionsHash } from "../src/manifest/run-hash.js";
import { matcherOptionsSchema } from "../src/manifest/schema.js";
import { repairable } from "../src/model/failure.js";
import type { RulesVersion } from "../src/model/rules.js";
import type { Run } from "../src/model/run.js";
import { currentTest } from "./current-test.js";
import { checkOptions, type ValueOptions } from "./options.js";
import { callSite, TestRecorder } from "./test-recorder.js";
import { observe } from "./values.js";

interface MatcherState {
  isNot: boolean;
  poll?: boolean | undefined;
  task?: unknown;
}

type Observer = (recorder: TestRecorder, received: unknown, options: ValueOptions, rules: RulesVersion) => Run;
type Matcher = (this: MatcherState, received: unknown, ...args: unknown[]) => { pass: boolean; message(): string };

/** A soft matcher: it always passes here, and the recorder fails the test at its end. */
function softly(observer: Observer): Matcher {
  return function matcher(received, ...args) {
    const [name, given] = typeof args[0] === "object" ? [undefined, args[0]] : args;
    const options = checkOptions(matcherOptionsSchema, given ?? {});
    const site = callSite(matcher);
    const recorder = TestRecorder.of(currentTest(this.task as Test | undefined));
    const id = recorder.matcherId(name === undefined ? undefined : String(name));
    if (this.isNot || this.poll) {
      const cause = `a baseline matcher cannot be used with ${this.isNot ? ".not" : "expect.poll"}`;
      recorder.fail(id, repairable(cause, "compare the value itself"), site);
    } else if (recorder.claim(id, site)) {
      recorder.observe(
        id,
        { runHash: optionsHash(options), deps: new Map() },
        observer(recorder, received, options, recorder.file.rulesOf(id)),
        site,
        options.scrub,
      );
    }
    return { pass: !this.isNot, message: () => "" };
  };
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
