// Turns a difference into an ordinary test, which is kept only once it has passed on the old side and failed on the new.

import type { TestDifference } from "./repeat.js";
import type { SavedTest } from "./suite.js";
import { edited } from "./variation.js";

const MOST_DRAFTS = 4;

/** `differences` are those of one cause. Undefined where none of them can be asserted without vise. */
export async function testShowing(differences: readonly TestDifference[]): Promise<SavedTest | undefined> {
  const drafts = differences.flatMap(({ runs, ...shown }) =>
    runs.suite.draftsOf(shown).map((draft) => ({ runs, draft })),
  );
  const passedBefore = new Map<string, boolean>();
  for (const { runs, draft } of drafts.slice(0, MOST_DRAFTS)) {
    const { file, before } = draft;
    try {
      if (!passedBefore.has(file)) passedBefore.set(file, await runs.passesWith("new", file, before));
      // In a file that fails already, one more failure cannot be told.
      if (!passedBefore.get(file)) continue;
      const text = withTests(before, [draft]);
      if ((await runs.passesWith("old", file, text)) && !(await runs.passesWith("new", file, text))) return draft;
    } finally {
      await runs.close();
    }
  }
  return undefined;
}

export function withTests(before: string, tests: readonly SavedTest[]): string {
  const edits = tests.map(({ offset, text }) => ({ start: offset, end: offset, text, told: "" }));
  return edited(before, 0, before.length, edits);
}
