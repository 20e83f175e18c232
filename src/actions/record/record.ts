import { candidateDigest, formatLockfile } from "../../baseline/format-lockfile.js";
import { lockHashOf } from "../../baseline/load.js";
import { saveBaseline } from "../../baseline/save.js";
import { compareBaselines, describeChanges } from "../../diff/baselines.js";
import { BASELINE_FILES, isAmong, LOCKFILE } from "../../layout.js";
import { replying } from "../../reply/errors.js";
import { type Outcome, outcomeOf, outcomeWithDiffs } from "../../reply/outcome.js";
import { listOf } from "../../text/phrases.js";
import type { Baseline } from "../../verdict/baseline.js";
import { forOperator, misuse, Refusal } from "../../verdict/failure.js";
import { conclude } from "../../verdict/judgment.js";
import type { PinTally } from "../../verdict/pins.js";
import { momentOf, writeJournal } from "../journal.js";
import type { RunOptions } from "../options.js";
import { type Session, withSession } from "../session.js";
import { recordCandidate } from "./candidate.js";
import { notesOn } from "./notes.js";
import { bytesForChanges, findPrevious, type Previous } from "./previous.js";

export interface RecordOptions extends RunOptions {
  /** Show how the baseline would change, and write nothing. */
  preview?: boolean | undefined;
  /** A preview's `candidate`: write only if the recording still has that digest. */
  accept?: string | undefined;
  /** Replace the baseline with whatever is observed. The CLI's `--i-reviewed-the-diff`. */
  reviewed?: boolean | undefined;
  allowDirty?: boolean | undefined;
}

export interface RecordReply extends Omit<Outcome, "pins"> {
  pins?: { accepted: string[]; unmet: string[]; passing_unaccepted?: string[] };
  /** The digest of what was, or would be, frozen. */
  candidate?: string;
  /** Every difference from the baseline before. */
  review_diff?: string;
  notes?: string[];
}

/** Freezes what the probes do now. */
export function record(options: RecordOptions = {}): Promise<RecordReply> {
  return replying("record", () => {
    if ([options.preview, options.accept !== undefined, options.reviewed].filter(Boolean).length > 1) {
      throw misuse("record", "--preview, --accept and --i-reviewed-the-diff exclude each other", "give one of them");
    }
    return withSession("record", options, (session) => recordIn(session, options));
  });
}

async function recordIn(session: Session, options: RecordOptions): Promise<RecordReply> {
  const { project, manifest, guard, bytesOf } = session;
  const moment = momentOf(session);
  const dirt = guard.uncommitted.filter((path) => !isAmong(path, BASELINE_FILES));
  const previous = await findPrevious(session);
  if (!options.preview) refuseToWrite(previous, dirt, options);

  const lock = previous.state === "whole" ? previous.lockHash : undefined;
  const { judgment, candidate, notes, pins } = await recordCandidate(session, previous.baseline, dirt.length === 0);
  const outcome = withPins(await outcomeWithDiffs("record", judgment, bytesOf, { lock }), pins);
  if (!candidate) return outcome;

  const review = await reviewOf(session, previous, { candidate, notes }, options);
  const acceptance = `vise record --accept ${review.candidate}${dirt.length > 0 ? " --allow-dirty" : ""}`;
  if (options.preview) {
    return {
      ...outcome,
      ...review,
      next: { action: "human", detail: `review the changes, then run \`${acceptance}\`` },
    };
  }
  if (options.accept !== undefined && ![options.accept, `sha256:${options.accept}`].includes(review.candidate)) {
    const cause = "what the probes do now is not the candidate that was accepted, so nothing was written";
    const faults = new Map([["operator-review", forOperator(cause, `review the changes, then run \`${acceptance}\``)]]);
    return { ...withPins(outcomeOf("record", conclude(judgment.results, faults), { lock })), ...review };
  }

  if (options.reviewed) session.emit({ type: "review", diff: review.review_diff });
  const text = lockfileText(candidate, previous);
  await saveBaseline(project.root, { baseline: candidate, text }, bytesOf);
  const written = lockHashOf(manifest.document.text, text);
  writeJournal(project.root, { command: "record", judgment, lock: written, ...moment });
  return { ...outcome, ...review, lock: written, next: { action: "proceed", detail: `commit ${LOCKFILE} and .vise` } };
}

/** An unmet pin does not fail a recording, but it is no pass either. */
function withPins({ pins: _, ...outcome }: Outcome, tally?: PinTally): RecordReply {
  if (!tally) return outcome;
  const { accepted, unmet, passingUnaccepted } = tally;
  return {
    ...outcome,
    counts: { ...outcome.counts, pass: outcome.counts.pass - unmet.length, unmet: unmet.length },
    pins: { accepted, unmet, ...(passingUnaccepted.length > 0 && { passing_unaccepted: passingUnaccepted }) },
  };
}

function refuseToWrite(previous: Previous, dirt: readonly string[], options: RecordOptions): void {
  if (previous.state === "damaged" && options.accept === undefined) throw previous.damage;
  if (dirt.length > 0 && !options.allowDirty) {
    const cause = `the working tree has uncommitted changes: ${listOf(dirt)}`;
    throw new Refusal("working-tree", forOperator(cause, "commit them, or pass --allow-dirty"));
  }
  if (previous.state === "whole" && options.accept === undefined && !options.reviewed) {
    const remedy = "the operator runs `vise record --preview`, then `--accept DIGEST`; or `--i-reviewed-the-diff`";
    throw new Refusal("operator-review", forOperator("a baseline exists, and replacing it needs a review", remedy));
  }
}

async function reviewOf(
  session: Session,
  previous: Previous,
  { candidate, notes: recordingNotes = [] }: { candidate: Baseline; notes?: string[] },
  { preview, reviewed }: RecordOptions,
): Promise<{ candidate: string; review_diff: string; notes?: string[] }> {
  const changes =
    previous.state !== "none" || preview || reviewed ? compareBaselines(previous.baseline, candidate) : [];
  const notes = [...recordingNotes, ...notesOn(candidate, session)];
  if (previous.state === "damaged") notes.unshift(previous.note);
  return {
    candidate: candidateDigest(candidate),
    review_diff: describeChanges(changes, await bytesForChanges(session, previous, changes)),
    ...(notes.length > 0 && { notes }),
  };
}

/** An unchanged baseline keeps its bytes, even where another program wrote them its own way. */
function lockfileText(candidate: Baseline, previous: Previous): string {
  const text = formatLockfile(candidate);
  return previous.state === "whole" && formatLockfile(previous.baseline) === text ? previous.text : text;
}
