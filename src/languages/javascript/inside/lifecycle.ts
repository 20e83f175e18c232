// The start and the end of a scenario.

import { isMainThread } from "node:worker_threads";
import type { Outcome, Scenario, Step } from "../../../compare/trace.js";
import { withoutAnsi } from "../../../scrub/built-ins.js";
import { clip } from "../../../text/phrases.js";
import { PARENT_VARIABLE } from "../protocol.js";
import { watchConsole } from "./effects/output.js";
import { watchRequests } from "./effects/requests.js";
import { log, logWith } from "./log-file.js";
import { forgetMocks, observeMocks } from "./mocks.js";
import { observePage, settlePage } from "./page.js";
import { attempt, real } from "./patch.js";
import { resetClock, roundClock, setClock, tick } from "./pins/clock.js";
import { withAliases } from "./pins/names.js";
import { forgetDraws, loadingDraws } from "./pins/random.js";
import { releaseTimers } from "./pins/timers.js";
import { nextRound } from "./reach.js";
import { type Realm, tests } from "./realms.js";
import { context, Recording, state } from "./recording.js";

/** What a process is told of the scenario that started it. */
export interface Parent {
  scenario: Scenario;
  step: Step;
  child: string;
  elapsed: number;
}

export interface Failure {
  error: unknown;
  isTimeout?: true;
}

const LONGEST_READ_MS = 200;

/** The test files that are not logged for good. Until its last line has run, a file counts as failed. */
const loadings = new Map<Recording, Outcome>();

export function begin(scenario: Scenario): Recording {
  for (const [loading, outcome] of loadings)
    if (outcome === "passes" && loadings.delete(loading)) write(loading, outcome);
  state.isLoading = false;
  const recording = new Recording(scenario);
  if (state.running.length === 0 && scenario.role === "test") roundClock();
  state.running.push(recording);
  nextRound();
  log({ started: scenario });
  watchAgain();
  return recording;
}

/** Between two statements of a scenario. */
export function step(recording: Recording, next: Step): void {
  observeMocks(recording);
  observePage(recording);
  recording.step = next;
  tick();
  watchAgain();
}

/** A mocking library may have put its own functions over the watched ones, and never call those. */
function watchAgain(): void {
  attempt(watchRequests);
  attempt(watchConsole);
}

/** Lets the work that the scenario has set off run on for a moment, and then ends it. */
export async function settleAndEnd(recording: Recording, failure: Failure | undefined): Promise<void> {
  recording.isEnding = true;
  await new Promise((resolve) => real.setImmediate(resolve));
  if (recording.scenario.role === "test" && !failure) await settlePage(recording);
  if (recording.unread.size > 0) {
    await new Promise((resolve) => {
      const timer = real.setTimeout(resolve, LONGEST_READ_MS);
      Promise.allSettled(recording.unread).then(() => resolve(real.clearTimeout(timer)));
    });
  }
  end(recording, failure);
}

export function end(recording: Recording, failure: Failure | undefined): void {
  if (!state.running.includes(recording)) return;
  observeMocks(recording);
  write(recording, failure ? "fails" : "passes", failure);
  state.running = state.running.filter((other) => other !== recording);
  // A file that awaits its tests goes on loading between them.
  state.isLoading = state.running.length === 0 && !!state.loading && loadings.get(state.loading) === "fails";
  nextRound();
  if (recording.scenario.role === "test") releaseTimers();
}

function write(recording: Recording, outcome: Outcome, failure?: Failure): void {
  for (const observe of recording.atEnd.values()) attempt(observe);
  const { scenario, ran, isTimed, step } = recording;
  const draws = recording.draws + loadingDraws.digest;
  logWith(recording.observations, (digest) => ({
    ...{ ended: scenario.id, outcome, digest, ran: [...ran], isTimed, draws },
    milliseconds: Math.ceil(real.milliseconds() - recording.beganAt),
    failure: failure && {
      message: firstLineOf(failure.error),
      step: { line: step.line, code: step.code },
      ...(failure.isTimeout && { isTimeout: true }),
    },
  }));
}

function firstLineOf(error: unknown): string {
  const text = attempt(() => String(Object(error).message ?? error)) ?? "";
  const cause = attempt(() => Object(Object(error).cause).code);
  const [line = ""] = withAliases(withoutAnsi(text)).trim().split("\n");
  return clip(cause ? `${line} (${cause})` : line, 300);
}

export function beginLoading(file: string): void {
  const scenario: Scenario = { id: file, file, line: 1, title: "as the file loads", role: "loading" };
  if (loadings.size === 0) process.once("exit", endLoadings);
  state.loading = new Recording(scenario);
  state.isLoading = true;
  loadings.set(state.loading, "fails");
  log({ started: scenario });
  write(state.loading, "fails");
  watchAgain();
}

/** The file's last line has run. A script with no tests may go on observing until its process ends. */
export function endLoading(file: string): void {
  state.isLoading = false;
  const loading = [...loadings.keys()].find(({ scenario }) => scenario.id === file);
  if (!loading) return;
  loadings.set(loading, "passes");
  write(loading, "passes");
}

function endLoadings(): void {
  for (const [loading, outcome] of loadings) write(loading, outcome);
}

/** A runner has made new globals for its next test file. */
export function startAfresh(realm: Realm): void {
  if (context.getStore() || state.isLoading) return;
  tests.latest = realm;
  forgetDraws();
  // Whatever still runs has timed out.
  state.running = [];
  resetClock();
  forgetMocks();
  nextRound();
  log({ isFresh: true });
}

/** A process that a scenario started is a part of that scenario, and reports as it goes. */
export function continueParent(): void {
  const inherited = process.env[PARENT_VARIABLE];
  if (!inherited || !isMainThread) return;
  const { scenario, step, child, elapsed }: Parent = JSON.parse(inherited);
  const recording = new Recording({ ...scenario, role: "test", id: `${scenario.id} ${child}` });
  const flush = (): void => {
    const ran = [...recording.ran];
    recording.ran.clear();
    const observations = recording.observations.splice(0).filter(({ boundary }) => boundary !== "order");
    logWith(observations, (digest) => ({ partOf: scenario.id, child, digest, ran }));
  };
  Object.assign(recording, { step, owner: scenario.id, onObserved: flush });
  state.running.push(recording);
  context.enterWith(recording);
  setClock(elapsed);
  attempt(watchRequests);
  process.once("exit", () => {
    for (const observe of recording.atEnd.values()) attempt(observe);
  });
}
