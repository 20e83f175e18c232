import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Test } from "@vitest/runner";
import { dependencies } from "../src/manifest/expand.js";
import type { BlockOptions } from "../src/manifest/schema.js";
import { repairable } from "../src/model/failure.js";
import { READ_FROZEN_CLOCK } from "../src/probes/vitest/protocol.js";
import { removeScratch } from "../src/process/scratch.js";
import { isRevoked } from "../src/values/format-2.js";
import type { Origin } from "./code-hash.js";
import { mayOverlap } from "./current-test.js";
import { applyStubs } from "./stubs.js";
import { TestRecorder } from "./test-recorder.js";
import { type Folders, observe, type Settled } from "./values.js";
import { isInterceptedExit, whenFinished } from "./vitest-internals.js";

export interface ProbeContext {
  /** The manifest's `stubs.seed`. */
  readonly seed: string;
  /** A fresh folder, removed afterwards. */
  readonly tmp: string;
  /** A fresh folder whose whole content is observed, like a command's VISE_OUT. */
  readonly out: string;
}

export interface Block {
  options: BlockOptions;
  runHash: string;
  body(context: ProbeContext): unknown;
  site: Error;
  row?: Origin["row"];
}

/** Runs a probe() block's body with the date, zone and seed stubbed, and notes what it returned or threw. */
export async function runBlock(test: Test, { options, runHash, body, site, row }: Block): Promise<void> {
  const recorder = TestRecorder.of(test);
  const { title: id, file } = recorder;
  if (!recorder.claim(id, site)) return;
  const rules = file.rulesOf(id);
  const { deps, problem } = dependencies(options, file.inputs, file.entryOf(id));
  if (problem) return recorder.fail(id, problem, site);

  const { stubs } = file.settings;
  const stubbed = applyStubs(stubs, { overlapping: mayOverlap(test), rules, clock: options.clock });
  const folders: Folders = {};
  let ended = false;
  let settled = false;
  const end = (): void => {
    ended = true;
    if (!settled && stubbed.hasReadFrozenClock()) nameClockInTimeout(test);
    stubbed.release();
    for (const folder of Object.values(folders)) removeScratch(folder);
  };
  // A body that times out never comes back here.
  whenFinished(test, end);
  const context = {
    seed: stubs.seed,
    get tmp(): string {
      folders.tmp ??= freshFolder();
      return folders.tmp;
    },
    get out(): string {
      folders.out ??= freshFolder();
      return folders.out;
    },
  };

  const result = await stubbed.run(() => settle(() => body(context)));
  settled = true;
  if (ended) return;
  stubbed.release();
  if ("thrown" in result && isInterceptedExit(result.thrown))
    return recorder.fail(id, repairable("it called process.exit", "probe it as a command"), site);
  recorder.observe(
    id,
    { runHash, deps },
    observe(recorder, { result, tree: folders.out, rules }, options, folders),
    { site, isBlock: true, row },
    options.scrub,
  );
}

function nameClockInTimeout({ result }: Test): void {
  const { cause, remedy } = READ_FROZEN_CLOCK;
  for (const error of result?.errors ?? []) {
    error.message = String(error.message).replace(/^(Test timed out in \d+ms)\..*/s, `$1, ${cause}; ${remedy}`);
  }
}

function freshFolder(): string {
  return realpathSync(mkdtempSync(join(tmpdir(), "vise-")));
}

async function settle(body: () => unknown): Promise<Settled> {
  try {
    const returned = body();
    // Awaiting a revoked proxy throws, which would pass for the program's own error.
    return { returned: isRevoked(returned) ? returned : await returned };
  } catch (thrown) {
    return { thrown };
  }
}
