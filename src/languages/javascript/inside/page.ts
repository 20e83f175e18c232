// The document of a simulated browser, whenever it is at rest.

import type { Value } from "../../../compare/trace.js";
import { noteControls } from "./controls.js";
import { requestsInFlight } from "./effects/requests.js";
import { attempt, real } from "./patch.js";
import { hasTimerWithin } from "./pins/timers.js";
import { tests } from "./realms.js";
import { current, perRecording, quietly, type Recording } from "./recording.js";
import { readMarkup, readValue } from "./values/read-value.js";

interface Element {
  nodeType: number;
  isConnected: boolean;
  parentNode: Element | null;
  localName: string;
  childNodes: { length: number };
  cloneNode(): Element;
  outerHTML: string;
}

interface Browser {
  document?: { body: Element | null; title: string; activeElement: Element | null; cookie: string };
  location?: { href: string };
  localStorage?: { length: number };
  sessionStorage?: { length: number };
}

/** Work that is due this soon is a part of the step that started it, as a debounced or batched update is. */
const SOON_MS = 100;
const LONGEST_WAIT_MS = 400;
const POLL_MS = 2;

/** Vue Test Utils mounts outside the document, and keeps what a component emits. */
const mountedBy = perRecording(() => new Map<Element, object>());
const beganAt = perRecording(() => ({ isSameTurn: true }));

export function notePage(value: object): void {
  const recording = current();
  const element: Element | undefined = "emitted" in value ? (Object(value).element ?? undefined) : undefined;
  if (!recording || !element?.nodeType || !("vm" in value) || mountedBy(recording).has(element)) return;
  mountedBy(recording).set(element, value);
  const emitted = (): Value => readValue(Object(value).emitted());
  recording.atEnd.set(element, () => recording.observe("callback", "the component's events", emitted));
}

/** While nothing but the test's own statements has run, even a page that is loading is the same in every run. */
export function observePage(recording: Recording): void {
  if (!browser().document || recording.scenario.role !== "test") return;
  const turn = beganAt(recording);
  if (turn.isSameTurn) real.setImmediate(() => Object.assign(turn, { isSameTurn: false }));
  if (recording.step.code && (turn.isSameTurn || isAtRest())) observe(recording, `after ${nameOf(recording)}`);
}

export async function settlePage(recording: Recording): Promise<void> {
  if (!browser().document || quietly(() => rootsOf(recording).length === 0)) return;
  observePage(recording);
  recording.isEnding = false;
  const due = real.milliseconds() + LONGEST_WAIT_MS;
  // A renderer takes a turn or two of the event loop to show what has arrived.
  for (let quiet = 0; quiet < 3; quiet = isAtRest() ? quiet + 1 : 0) {
    if (real.milliseconds() > due) return;
    await new Promise((resolve) => (quiet > 0 ? real.setImmediate(resolve) : real.setTimeout(resolve, POLL_MS)));
  }
  observe(recording, "at the end");
  noteControls(recording);
}

function nameOf({ step }: Recording): string {
  return "name" in step ? String(step.name) : step.code;
}

function isAtRest(): boolean {
  return requestsInFlight() === 0 && !hasTimerWithin(SOON_MS);
}

function observe(recording: Recording, name: string): void {
  recording.observe("page", name, () => pageOf(recording), { isOptional: true, keepsLast: true });
}

function pageOf(recording: Recording): Value {
  const { document, location } = browser();
  const focus = document?.activeElement;
  const storages = (["localStorage", "sessionStorage"] as const).map((name): [string, Value] => [
    `.${name}`,
    attempt(() => readValue(browser()[name])) ?? null,
  ]);
  return {
    fields: [
      [".html", { literal: rootsOf(recording).map(readMarkup).join("\n") }],
      [".focus", focus && focus !== document?.body ? { literal: readMarkup(focus.cloneNode()) } : null],
      [".location", readValue(location?.href)],
      [".title", readValue(document?.title)],
      [".cookie", readValue(attempt(() => document?.cookie))],
      ...storages,
    ],
  };
}

function rootsOf(recording: Recording): Element[] {
  const body = browser().document?.body;
  const wrappers = [...mountedBy(recording).values()].map((wrapper): Element => Object(wrapper).element);
  const outside = wrappers.filter(({ isConnected }) => !isConnected).map(topOf);
  return [...(body && body.childNodes.length > 0 ? [body] : []), ...new Set(outside)];
}

function topOf(element: Element): Element {
  return element.parentNode ? topOf(element.parentNode) : element;
}

function browser(): Browser {
  return tests.realm as Browser;
}
