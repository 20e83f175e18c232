import { appendToJournal } from "../baseline/journal.js";
import type { Session } from "../run/session.js";
import type { Judgment } from "../verdict/judgment.js";

/** The state of the repository when a command began. */
export interface RepoState {
  commit: string;
  dirty: boolean;
}

interface JournalEvent extends RepoState {
  command: string;
  judgment: Judgment;
  lock: string;
  partial?: boolean;
  /** The ids of earlier flakes that no verdict has covered yet. */
  watched?: readonly string[];
}

// A line stays short however many probes fail.
const MOST_FLAKY = 200;
const MOST_FAILED = 20;

export function repoStateOf({ guard }: Session): RepoState {
  return { commit: guard.commit, dirty: guard.uncommitted.length > 0 };
}

export function writeJournal(root: string, event: JournalEvent): void {
  const { command, commit, dirty, lock, partial, watched = [] } = event;
  const { verdict, counts, results, failures, metrics } = event.judgment;
  const failed = [...failures.keys()].filter((id) => results.has(id));
  const flaky = failed.filter((id) => failures.get(id)?.kind === "flake");
  const settled = watched.filter((id) => (results.get(id) ?? "skipped") !== "skipped");
  appendToJournal(root, {
    e: command,
    at: new Date().toISOString(),
    commit,
    dirty,
    verdict,
    counts,
    lock,
    metrics: Object.fromEntries([...metrics].map(([id, { now }]) => [id, now])),
    flaky: flaky.slice(0, MOST_FLAKY),
    ...(failed.length > 0 && { failed: failed.slice(0, MOST_FAILED) }),
    ...((partial || counts.skipped > 0) && { settled }),
  });
}
