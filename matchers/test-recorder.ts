import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { File, Test } from "@vitest/runner";
import { readBlob } from "../src/baseline/blobs.js";
import type { Declaration } from "../src/model/baseline.js";
import { type Failure, repairable } from "../src/model/failure.js";
import type { Content } from "../src/model/observation.js";
import type { Run } from "../src/model/run.js";
import { type ProbeAttempt, toWire } from "../src/probes/vitest/protocol.js";
import type { Capture } from "../src/process/capture.js";
import type { ScrubRule } from "../src/scrub/rules.js";
import { hexOf } from "../src/util/hash.js";
import type { Origin } from "./code-hash.js";
import { isForeign } from "./stubs.js";
import { notesOf, titleOf } from "./task-notes.js";
import { errorOf, sharedFailure, testFailureOf } from "./test-failure.js";
import { TestFile } from "./test-file.js";
import { askReporter, whenFinished } from "./vitest-internals.js";

interface Problem {
  id: string;
  failure: Failure;
  site: Error;
  foreign?: boolean;
}

const recorders = new WeakMap<Test, TestRecorder>();

/** A file with only ordinary tests does not wait for a parser to load. */
let hashing: typeof import("./code-hash.js") | undefined;

async function loadHashing(): Promise<void> {
  hashing = await import("./code-hash.js");
}

/**
 * Notes what the probes of one attempt at a test observe, and fails the test at its end if any differed. The verdict is
 * made from the notes, so nothing that catches or inverts the failure can change it.
 */
export class TestRecorder {
  readonly file: TestFile;
  readonly title: string;
  readonly #problems: Problem[] = [];
  readonly #captures = new Map<string, Capture>();
  readonly #used = new Set<string>();
  readonly #delivered = new Set<string>();
  readonly #awaited: Promise<void>[] = [];
  #unnamed = 0;

  static of(test: Test): TestRecorder {
    return recorders.get(test) ?? new TestRecorder(test);
  }

  private constructor(readonly test: Test) {
    this.file = TestFile.of(test.file);
    this.title = titleOf(this.file.path, test);
    recorders.set(test, this);
    whenFinished(test, () => this.#finish());
  }

  matcherId(name: string | undefined): string {
    return `${this.title} > ${name ?? `#${++this.#unnamed}`}`;
  }

  /** False, after noting the failure, if another probe has this id. */
  claim(id: string, site: Error): boolean {
    const first = this.file.claims.get(id) ?? { owner: this.test, site };
    const taken = first.owner !== this.test || this.#used.has(id);
    this.file.claims.set(id, first);
    this.#used.add(id);
    if (!taken) return true;
    const places = `${this.#placeOf(first.site)} and ${this.#placeOf(site)}`;
    this.fail(id, repairable(`duplicate id, used at ${places}`, "rename one of them"), site);
    return false;
  }

  take(capture: Capture): Content {
    const hash = capture.finish();
    this.#captures.set(hash, capture);
    return { hash, large: capture.truncated, size: capture.size };
  }

  note(attempt: ProbeAttempt): void {
    const notes = notesOf(this.test);
    // A new object, since a suite's meta is shared by its tests.
    Object.assign(this.test.meta, { vise: { ...notes, attempts: [...(notes.attempts ?? []), attempt] } });
  }

  fail(id: string, failure: Failure, site: Error): void {
    this.note({ id, kind: "failed", cause: this.file.secrets.masked(failure.cause), remedy: failure.remedy });
    this.failTest(id, failure, site);
  }

  /** Fails the test without a note for the judge. */
  failTest(id: string, failure: Failure, site: Error): void {
    this.#problems.push({ id, failure, site });
  }

  observe(
    id: string,
    declaration: Declaration,
    run: Run | Promise<Run>,
    origin: Origin,
    scrub: readonly ScrubRule[],
  ): void {
    const { file, test } = this;
    // An entry that was recorded without the hash of its code is judged without it.
    const needsCode = file.rulesOf(id) > 2;
    const conclude = (whole: Run): void => {
      const code = needsCode && whole.seen ? hashing?.hashOfCode(test, origin) : undefined;
      this.#judge(id, { ...declaration, source: { file: file.path, code } }, whole, origin.site, scrub);
    };
    if (run instanceof Promise || (needsCode && !hashing))
      this.#awaited.push(Promise.all([run, needsCode && loadHashing()]).then(([whole]) => conclude(whole)));
    else conclude(run);
  }

  #judge(id: string, declaration: Declaration, run: Run, site: Error, scrub: readonly ScrubRule[]): void {
    const { seen: observation, failure: broken, own } = run;
    if (broken) {
      this.fail(id, broken, site);
      return;
    }
    const { workerConfig, settings } = this.file;
    const recordedId = workerConfig?.mode === "record" ? undefined : this.file.recordedId(id);
    const failure =
      recordedId === undefined ? undefined : this.file.judge(recordedId, declaration, { seen: observation });
    const underReporter = workerConfig?.mode === "run" || workerConfig?.mode === "watch";
    const foreign = underReporter && failure?.mismatch !== undefined && isForeign(settings);
    if (failure) this.#problems.push({ id: recordedId ?? id, failure, site, foreign });
    if (workerConfig && (failure || workerConfig.mode === "record")) this.#deliver(workerConfig.inbox);

    const { runHash, deps, source } = declaration;
    this.note({
      id,
      kind: "observed",
      runHash,
      code: source?.code,
      deps: [...deps],
      observation: toWire(observation),
      ...(foreign && { foreign }),
      ...(workerConfig?.mode === "record" && own && { noise: { scrub, own } }),
    });
  }

  #deliver(inbox: string): void {
    for (const [hash, capture] of this.#captures) {
      if (!this.#delivered.has(hash)) writeFileSync(join(inbox, hexOf(hash)), capture.bytes);
      this.#delivered.add(hash);
    }
  }

  async #finish(): Promise<void> {
    recorders.delete(this.test);
    if (this.#awaited.length > 0) await Promise.all(this.#awaited);
    if (this.#problems.length === 0) return;
    const ids = this.#problems.filter(({ foreign }) => foreign).map(({ id }) => id);
    const { matching = [] } = ids.length > 0 ? await askReporter(this.test, { type: "vise:rerun", ids }) : {};
    // A test's error goes into every reporter's file, such as JUnit's.
    const secrets = this.file.secrets;
    const bytesOf = secrets.masking((hash) => readBlob(this.file.root, hash) ?? this.#captures.get(hash)?.bytes);
    const unjudged = this.#problems.find(({ failure }) => failure === this.file.baselineFailure)?.failure;
    const errors = unjudged ? [errorOf(sharedFailure(unjudged))] : [];
    const summarized = this.file.workerConfig?.mode === "run";
    for (const { id, failure, site } of this.#problems.filter(({ failure }) => failure !== unjudged)) {
      if (matching.includes(id)) continue;
      errors.push(errorOf(await testFailureOf(id, secrets.masked(failure), bytesOf, { summarized }), site));
    }
    if (errors.length > 0) throw errors.length === 1 ? errors[0] : new AggregateError(errors);
  }

  #placeOf(site: Error): string {
    const line = lineOf(site, this.test.file);
    return line ? `${this.file.path}:${line}` : this.file.path;
  }
}

export function lineOf(site: Error, { filepath }: File): string | undefined {
  return site.stack?.split(`${filepath}:`)[1]?.match(/^\d+/)?.[0];
}

/** Remembers where `caller` was called from. The stack is only formatted if it is needed. */
export function callSite(caller: (...args: never[]) => unknown): Error {
  const site = { name: "Error", message: "" };
  Error.captureStackTrace(site, caller);
  return site;
}
