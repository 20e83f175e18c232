// What passes between a test and the code that it calls.

import { types } from "node:util";
import type { Value } from "../../../compare/trace.js";
import type { Expression } from "../calls/expression.js";
import { exampleOf, noteResult } from "./examples.js";
import { noteMock } from "./mocks.js";
import { notePage } from "./page.js";
import { attempt } from "./patch.js";
import { type FileSite, plan } from "./plan.js";
import { current, perRecording, quietly, type Recording, state } from "./recording.js";
import { readValue } from "./values/read-value.js";

export interface Call {
  site: FileSite;
  callee: unknown;
  method: string | undefined;
  /** The arguments that could change, each as it was before the call. */
  given: { value: unknown; name: string; before: string }[];
  example?: Expression | undefined;
}

type Outcome = { returned: unknown } | { thrown: unknown };

const MOST_HELD = 100;
const { then } = Promise.prototype;
const heldBy = perRecording(() => new Set<object>());

export function startCall(site: FileSite, callee: unknown, method: string | undefined): Call {
  const recording = current();
  if (recording && method !== undefined && site.label) {
    adopt(callee, site.label);
    hold(recording, callee, site.label);
  }
  return { site, callee, method, given: [] };
}

export function withArguments(call: Call, args: readonly unknown[], isNew: boolean): void {
  const recording = current();
  if (state.isReading) return;
  // Before the call, which may never end.
  if (plan.wantsExamples) call.example = quietly(() => exampleOf(call.callee, call.method, args, isNew));
  if (!recording?.hasRoomFor("result", call.site.name)) return;
  for (const [at, value] of args.entries()) {
    if (typeof value !== "object" || value === null) continue;
    call.given.push({ value, name: `argument ${at + 1} of ${call.site.name}`, before: textOf(value) });
  }
}

export function withOutcome(site: FileSite, call: Call | undefined, outcome: Outcome): void {
  const recording = current();
  const result = "returned" in outcome ? outcome.returned : undefined;
  if (call?.example !== undefined) noteResult(result, call.example);
  if ("thrown" in outcome) observe(recording, site, () => tagged("throws", outcome.thrown));
  else observeResult(site, result);
  if (!recording || !call) return;
  hold(recording, result, site.label && call.method === undefined ? site.label : site.name);
  if (types.isPromise(result)) observeSettling(recording, call, result);
  else observeArguments(recording, call);
}

/** A promise may be handed straight to an assertion, and never awaited by the test. */
function observeSettling(recording: Recording, call: Call, promise: Promise<unknown>): void {
  const { site, example } = call;
  const how = { keepsLast: site.isPolled, skipsRepeats: true, step: recording.step };
  const settled = (read: () => Value): void => {
    recording.observe("result", `await ${site.name}`, read, how);
    observeArguments(recording, call);
  };
  const fulfilled = (value: unknown): void => {
    if (example !== undefined) noteResult(value, { await: example });
    settled(() => readValue(value));
  };
  attempt(() => then.call(promise, fulfilled, (error) => settled(() => tagged("rejects", error))));
}

export function observeResult(site: FileSite, value: unknown): void {
  adopt(value, site.label ?? site.name);
  observe(current(), site, () => readValue(value));
}

export function observeCallback({ name, isPolled }: FileSite, args: unknown[]): void {
  // React calls a component with nothing, to learn where it is for a warning.
  if (isPolled && args.length === 0) return;
  const how = { keepsLast: isPolled, order: isPolled ? undefined : "the callbacks" };
  current()?.observe("callback", name, () => readValue(args), how);
}

function observe(recording: Recording | undefined, site: FileSite, read: () => Value): void {
  // The test's own text decides how often this runs, unless it polls.
  if (!site.isUnobserved)
    recording?.observe("result", site.name, read, { keepsLast: site.isPolled, skipsRepeats: true });
}

function observeArguments(recording: Recording, { given }: Call): void {
  for (const { value, name, before } of given) {
    if (textOf(value) !== before) recording.observe("argument", name, () => readValue(value), { skipsRepeats: true });
  }
}

/** Its state is observed as the scenario ends. */
function hold(recording: Recording, value: unknown, name: string): void {
  const held = heldBy(recording);
  if (typeof value !== "object" || value === null || types.isPromise(value) || held.size >= MOST_HELD) return;
  if (held.has(value) || recording.scenario.role === "loading") return;
  held.add(value);
  recording.atEnd.set(value, () => recording.observe("state", name, () => readValue(value), { keepsLast: true }));
}

function adopt(value: unknown, name: string): void {
  if (Object(value) !== value || state.isReading) return;
  quietly(() => (typeof value === "function" ? noteMock(value, name) : notePage(value as object)));
}

function tagged(kind: string, value: unknown): Value {
  return { kind, fields: [["", readValue(value)]] };
}

function textOf(value: unknown): string {
  return JSON.stringify(quietly(() => readValue(value, { isGlance: true })));
}
