import { isUtf8 } from "node:buffer";
import type { BytesOf } from "../src/diff/edits.js";
import { type Failure, RECORD_NEW, sidesOf } from "../src/model/failure.js";
import { type Content, differences } from "../src/model/observation.js";
import { inert } from "../src/text/inert.js";
import { type TestFailure, VISE_ERROR } from "./task-notes.js";

/** Editors diff `expected` and `actual` themselves, and are slow on long texts. */
const SIDE_LIMIT = 16_000;

/** `summarized` says that the reporter's closing lines follow, which name the remedy for all new probes at once. */
export async function testFailureOf(
  id: string,
  failure: Failure,
  bytesOf: BytesOf,
  { summarized = false } = {},
): Promise<TestFailure> {
  const remedy = summarized && failure.remedy === RECORD_NEW ? "" : `; ${failure.remedy}`;
  const message = inert(`${id}: ${failure.cause}${remedy}`);
  const sides = sidesOf(failure);
  if (!sides) return { message };
  const { expect, got } = sides;
  const { diffObservations } = await import("../src/diff/observations.js");
  const { firstDifference } = await import("../src/diff/pieces.js");

  const found = differences(expect, got);
  const shown = found.find(({ channel }) => channel !== "exit") ?? found[0];
  const side = (part: Content | number | undefined): string => {
    if (typeof part !== "object") return String(part ?? "");
    const bytes = bytesOf(part.hash);
    // Bytes that are no UTF-8 would all read as one character, and the sides would look equal.
    return bytes && isUtf8(bytes) ? bytes.toString() : part.hash;
  };
  const [expected, actual] = [side(shown?.before), side(shown?.after)];
  const from = Math.max(0, firstDifference(expected, actual) - SIDE_LIMIT / 2);
  const window = (text: string): string => text.slice(from, from + SIDE_LIMIT);
  return { message, diff: diffObservations(expect, got, bytesOf), expected: window(expected), actual: window(actual) };
}

export function sharedFailure({ cause, remedy }: Failure): TestFailure {
  return { message: inert(`${cause}; ${remedy}`), shared: true };
}

/** An error that points at `site`, where the probe is written. */
export function errorOf({ message, shared, ...sides }: TestFailure, site?: Error): Error {
  const frames = shared ? [] : (site?.stack?.split("\n").slice(1) ?? []);
  const stack = [`${VISE_ERROR}: ${message}`, ...frames].join("\n");
  // Vitest's own diff takes many seconds on long, unlike texts.
  return Object.assign(new Error(message), { name: VISE_ERROR, stack, showDiff: false, ...sides });
}
