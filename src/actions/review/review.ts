import { compareBaselines } from "../../diff/baselines.js";
import { changesetOf } from "../../diff/changeset.js";
import { LOCKFILE } from "../../model/paths.js";
import { type Envelope, envelope } from "../../reply/envelope.js";
import { replying } from "../../reply/errors.js";
import { type Outcome, outcomeWithDiffs } from "../../reply/outcome.js";
import type { RunOptions } from "../../run/options.js";
import { type Session, withSession } from "../../run/session.js";
import { repoStateOf, writeJournal } from "../journal.js";
import { dirtOf, recordCandidate } from "../record/candidate.js";
import { amend } from "../record/freeze.js";
import { notesOnCommitting } from "../record/notes.js";
import { findPrevious, requireWhole } from "../record/previous.js";
import { writeBaseline } from "../record/write.js";
import { itemsOf, type ReviewItem } from "./items.js";

export type Decision = "accepted" | "rejected" | "skipped";

interface ReviewOptions extends RunOptions {
  /** Has a person decide each item. Undefined means that they quit. */
  decide(items: readonly ReviewItem[]): Promise<Decision[] | undefined>;
}

export interface ReviewReply extends Envelope, Record<Decision, string[]> {
  written: boolean;
  lock: string;
  notes?: string[];
}

/** Records once, has each change decided, and then writes the accepted ones: the very bytes that were shown. */
export function review(options: ReviewOptions): Promise<ReviewReply | Outcome> {
  return replying("review", () => withSession("review", options, (session) => reviewIn(session, options)));
}

async function reviewIn(session: Session, { decide }: ReviewOptions): Promise<ReviewReply | Outcome> {
  const { project, bytesOf } = session;
  const repoState = repoStateOf(session);
  const previous = await findPrevious(session);
  requireWhole(previous);
  const { baseline, lockHash } = previous;
  const { judgment, candidate } = await recordCandidate(session, baseline, { clean: dirtOf(session).length === 0 });
  if (!candidate) return outcomeWithDiffs("review", judgment, bytesOf, { lock: lockHash });

  const items = itemsOf(changesetOf(compareBaselines(baseline, candidate), bytesOf), bytesOf);
  const decisions = items.length > 0 ? await decide(items) : [];
  const idsThatWere = (decision: Decision): string[] =>
    items.flatMap(({ ids, formerIds = [] }, at) =>
      (decisions?.[at] ?? "skipped") === decision ? [...ids, ...formerIds] : [],
    );
  const notes = await notesOnCommitting(session, previous, candidate);
  const decided = {
    accepted: idsThatWere("accepted"),
    rejected: idsThatWere("rejected"),
    skipped: idsThatWere("skipped"),
    ...(notes.length > 0 && { notes }),
  };
  const unwritten = (action: "proceed" | "human", why: string): ReviewReply => ({
    ...envelope("review", action, why),
    ...decided,
    written: false,
    lock: lockHash,
  });

  if (items.length === 0) return unwritten("proceed", "nothing differs from the baseline");
  if (!decisions) return unwritten("human", "the review was left, so nothing was written");
  if (decided.accepted.length === 0) return unwritten("human", "nothing was accepted, so nothing was written");
  if (items.some(({ scope }, at) => scope === "environment" && decisions[at] !== "accepted")) {
    return unwritten("human", "the new outputs come from an environment that was not accepted, so nothing was written");
  }

  const accepted = new Set(decided.accepted);
  const amended = {
    ...amend(baseline, candidate, accepted),
    fingerprint: candidate.fingerprint,
    protected: (accepted.has("@protect") ? candidate : baseline).protected,
  };
  const lock = await writeBaseline(session, amended, previous);
  writeJournal(project.root, { command: "review", judgment, lock, partial: true, ...repoState });
  const open =
    decided.rejected.length + decided.skipped.length > 0 ? "; the gate still fails on what was not accepted" : "";
  return { ...envelope("review", "proceed", `commit ${LOCKFILE} and .vise${open}`), ...decided, written: true, lock };
}
