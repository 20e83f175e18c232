import { existsSync } from "node:fs";
import { join } from "node:path";
import { compareBaselines } from "../../diff/baselines.js";
import { changesetOf } from "../../diff/changeset.js";
import { packageAround } from "../../git/package-around.js";
import { findProject } from "../../git/project.js";
import { misuse } from "../../model/failure.js";
import { LOCKFILE, MANIFEST } from "../../model/paths.js";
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
import { type ReviewedCauses, reviewCauses } from "./causes.js";
import { type Decide, type Decision, itemsOf } from "./items.js";

interface ReviewOptions extends RunOptions {
  decide: Decide;
}

export interface ReviewReply extends Envelope, Record<Decision, string[]> {
  written: boolean;
  /** Missing where there is no baseline, and only causes were reviewed. */
  lock?: string;
  notes?: string[];
}

/**
 * First come the causes that `vise fuzz` last found. Then it records once, has each change decided, and writes the
 * accepted ones: the very bytes that were shown.
 */
export function review(options: ReviewOptions): Promise<ReviewReply | Outcome> {
  return replying("review", async () => {
    const { root } = packageAround(await findProject("review", options.cwd), options.cwd);
    const causes = await reviewCauses(root, options.decide);
    const hasBaseline = existsSync(join(root, LOCKFILE));
    if (!causes && !existsSync(join(root, MANIFEST)))
      throw misuse(
        "review",
        "there is no baseline, and no run of `vise fuzz` has left a cause to review",
        "run `vise fuzz` first",
      );
    if (causes && (!hasBaseline || causes.accepted.length + causes.rejected.length > 0))
      return replyOn(causes, hasBaseline);
    return withSession("review", options, (session) => reviewIn(session, options));
  });
}

function replyOn({ detail, ...decided }: ReviewedCauses, hasBaseline: boolean): ReviewReply {
  const action = decided.rejected.length > 0 ? "revert" : decided.skipped.length > 0 ? "human" : "proceed";
  const notes = hasBaseline
    ? { notes: ["to review the changes to the baseline, run `vise review` again, and skip any cause that is left"] }
    : {};
  return { ...envelope("review", action, detail), ...decided, ...notes, written: false };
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
