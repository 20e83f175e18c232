import { mkdirSync } from "node:fs";
import { join } from "node:path";
import {
  appendToJournal,
  entriesAfter,
  type JournalEntry,
  journalSize,
  recentEntries,
} from "../../baseline/journal.js";
import type { DisposableCheckout } from "../../git/checkouts/disposable.js";
import { git } from "../../git/git.js";
import { STATE } from "../../model/paths.js";

/**
 * Runs checks in a clone as if it had the worktree's journal. The flakes that the agent met there count toward the
 * rerun limit, and a person finds those of the checks there too. A journal knows a judgment by its commit.
 */
export async function withJournalOf<Result>(
  worktree: DisposableCheckout,
  clone: DisposableCheckout,
  check: () => Promise<Result>,
): Promise<Result> {
  const head = (await git(worktree.top, "rev-parse", "HEAD")).trim();
  const earlier = [...recentEntries(worktree.root, head)].filter(({ commit }) => commit === head);
  append(clone.root, earlier.reverse(), clone.base);
  const size = journalSize(clone.root);
  return check().finally(() => append(worktree.root, entriesAfter(clone.root, size), head));
}

function append(root: string, entries: readonly JournalEntry[], commit: string): void {
  if (entries.length > 0) mkdirSync(join(root, STATE), { recursive: true });
  for (const entry of entries) appendToJournal(root, { ...entry, commit, dirty: true });
}
