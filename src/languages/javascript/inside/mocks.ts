// What the mocks of a test file receive. Their libraries keep the calls, and those are read between statements.

import { callsOf } from "./patch.js";
import type { Recording } from "./recording.js";
import { readValue } from "./values/read-value.js";

interface Watched {
  name: string;
  /** How many of its calls have been observed, and the last of them. */
  count: number;
  last: unknown;
}

const MOST_MOCKS = 2000;
/** How often the code asks for the time or a random number is not its behavior. */
const ASKS_SURROUNDINGS = /\b(spyOn|stub|spy|method)\((global(This)?\.)?(Date|Math|performance)\b|["'](cwd|Date)["']/;

const watched = new Map<object, Watched>();

export function noteMock(code: object, name: string): void {
  if (watched.has(code) || !callsOf(code)) return;
  // Most tests make mocks of their own, and the oldest are done with.
  if (watched.size >= MOST_MOCKS) watched.delete([...watched.keys()][MOST_MOCKS / 2] as object);
  watched.set(code, { name, count: 0, last: undefined });
}

export function observeMocks(recording: Recording): void {
  for (const [code, mock] of watched) {
    const calls = callsOf(code) ?? [];
    const wasCleared = calls[mock.count - 1] !== mock.last;
    const fresh = ASKS_SURROUNDINGS.test(mock.name) ? [] : calls.slice(wasCleared ? 0 : mock.count);
    for (const call of fresh)
      recording.observe("callback", mock.name, () => readValue(Array.isArray(call) ? call : Object(call).arguments));
    [mock.count, mock.last] = [calls.length, calls.at(-1)];
  }
}

export function forgetMocks(): void {
  watched.clear();
}
