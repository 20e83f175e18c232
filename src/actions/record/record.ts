import { RESTORE_LOCKFILE } from "../../baseline/deleted.js";
import { candidateDigest } from "../../baseline/format-lockfile.js";
import { compareBaselines } from "../../diff/baselines.js";
import { changesetOf, describeChangeset } from "../../diff/changeset.js";
import { type GroupReply, groupReplies } from "../../diff/groups.js";
import { describeInFull } from "../../diff/whole.js";
import type { Baseline } from "../../model/baseline.js";
import { forOperator, misuse, Refusal } from "../../model/failure.js";
import { BLOBS, LOCKFILE } from "../../model/paths.js";
import { replying } from "../../reply/errors.js";
import { type AnyOutcome, type Outcome, outcomeOf, outcomeWithDiffs } from "../../reply/outcome.js";
import type { RunOptions } from "../../run/options.js";
import { type Session, withSession } from "../../run/session.js";
import { listOf } from "../../text/phrases.js";
import { shellWord } from "../../text/shell-words.js";
import { conclude } from "../../verdict/judgment.js";
import type { Move } from "../../verdict/moves.js";
import type { PinTally } from "../../verdict/pins.js";
import { repoStateOf, writeJournal } from "../journal.js";
import { changesetReport, type ReportOptions, reporting, saveReport } from "../report.js";
import { dirtOf, recordCandidate } from "./candidate.js";
import { notesOnCommitting } from "./notes.js";
import { type OldCode, withOldCode } from "./old-code.js";
import { bytesForChanges, findPrevious, type Previous, requireWhole, reviewedAgainst } from "./previous.js";
import { writeBaseline } from "./write.js";

export interface RecordOptions extends RunOptions, ReportOptions {
  /** Replace only the entries of these probes, and keep the rest as it is. */
  probes?: readonly string[] | undefined;
  /** Show every group of changes, not only the first twenty. */
  all?: boolean | undefined;
  /** Give each probe its own diff in `review_diff`, with nothing cut. */
  full?: boolean | undefined;
  /** Show how the baseline would change, and write nothing. */
  preview?: boolean | undefined;
  /** A preview's `candidate`: write only if the recording still has that digest. */
  accept?: string | undefined;
  /** Replace the baseline with whatever is observed. The CLI's `--i-reviewed-the-diff`. */
  reviewed?: boolean | undefined;
  allowDirty?: boolean | undefined;
  /** Freeze only the probes that the baseline lacks. It needs no review and no clean tree. */
  new?: boolean | undefined;
  /** With `new` or `probes`: run them on this commit's code, in a disposable checkout. */
  at?: string | undefined;
}

export interface RecordReply extends AnyOutcome {
  pins?: { accepted: string[]; unmet: string[]; passing_unaccepted?: string[] };
  /** The digest of what was, or would be, frozen. */
  candidate?: string;
  /** Every difference from the baseline before. */
  review_diff?: string;
  groups?: GroupReply[];
  moves?: Move[];
  notes?: string[];
}

/** Freezes what the probes do now. */
export function record(options: RecordOptions = {}): Promise<RecordReply> {
  return replying("record", () => {
    if ([options.preview, options.accept !== undefined, options.reviewed].filter(Boolean).length > 1) {
      throw misuse("record", "--preview, --accept and --i-reviewed-the-diff exclude each other", "give one of them");
    }
    if (
      options.new &&
      (options.preview || options.accept !== undefined || options.reviewed || options.probes?.length)
    ) {
      const cause = "--new does not go with --preview, --accept, --i-reviewed-the-diff or --probe";
      throw misuse("record", cause, "give --new alone; `vise verify` shows what it would freeze");
    }
    if (options.report !== undefined && !options.preview) throw misuse("record", "--report needs --preview", "add it");
    const { at } = options;
    if (at !== undefined && !options.new && !options.probes?.length) {
      throw misuse("record", "--at needs --new or --probe", "add the one that names the probes to freeze");
    }
    return reporting("record", options, () =>
      withSession("record", options, (session) =>
        at === undefined
          ? recordIn(session, options)
          : withOldCode(session, at, options, (both, old) => recordIn(both, { ...options, at: old.commit }, old)),
      ),
    );
  });
}

export async function recordIn(session: Session, options: RecordOptions, old?: OldCode): Promise<RecordReply> {
  const { project, bytesOf } = session;
  const { probes: only = [] } = options;
  const repoState = repoStateOf(session);
  const dirt = dirtOf(session);
  const previous = await findPrevious(session);
  const partial = only.length > 0 || (options.new === true && previous.state !== "none");
  if (partial && previous.state === "retired") throw unreviewedRestart(previous.commit);
  if (partial) requireWhole(previous);
  if (!options.preview && !options.new) refuseToWrite(previous, dirt, options);

  const details = { lock: previous.state === "whole" ? previous.lockHash : undefined, partial };
  const { judgment, candidate, notes, pins } = await recordCandidate(session, previous.baseline, {
    clean: dirt.length === 0,
    only,
    onlyNew: options.new,
    old,
  });
  const outcome = withPins(await outcomeWithDiffs("record", judgment, bytesOf, details), pins);
  if (!candidate) return outcome;

  if (candidate === previous.baseline) {
    return { ...outcome, next: { action: "proceed", detail: "every probe is in the baseline already" } };
  }

  const { review, report } = await reviewOf(session, previous, { candidate, notes }, options);
  const flags = probeFlags(options) + (dirt.length > 0 ? " --allow-dirty" : "");
  const acceptance = `review the changes, then run \`vise record --accept ${review.candidate}${flags}\``;
  if (options.preview) {
    const next = { action: "human", detail: acceptance } as const;
    await saveReport(options, () => ({
      ...report,
      command: `vise record --preview${flags}`,
      headline: previewHeadline(outcome),
      lock: details.lock,
      next,
    }));
    return { ...outcome, ...review, next };
  }
  if (options.accept !== undefined && ![options.accept, `sha256:${options.accept}`].includes(review.candidate)) {
    const cause = "what the probes do now is not the candidate that was accepted, so nothing was written";
    const faults = new Map([["operator-review", forOperator(cause, acceptance)]]);
    return { ...withPins(outcomeOf("record", conclude(judgment.results, faults), details)), ...review };
  }

  if (options.reviewed) session.emit({ type: "review", diff: review.review_diff });
  const lock = await writeBaseline(session, candidate, previous);
  writeJournal(project.root, { command: "record", judgment, lock, partial: details.partial, ...repoState });
  return { ...outcome, ...review, lock, next: { action: "proceed", detail: `commit ${LOCKFILE} and .vise` } };
}

function probeFlags({ probes = [], at }: RecordOptions): string {
  return probes.map((id) => ` --probe ${shellWord(id)}`).join("") + (at === undefined ? "" : ` --at ${at}`);
}

export function previewHeadline({ counts }: RecordReply): string {
  return `PREVIEW — ${counts.pass}/${counts.declared}, nothing written`;
}

function withPins({ pins: _, ...outcome }: Outcome, tally?: PinTally): RecordReply {
  if (!tally) return outcome;
  const { accepted, unmet, passingUnaccepted } = tally;
  return {
    ...outcome,
    pins: { accepted, unmet, ...(passingUnaccepted.length > 0 && { passing_unaccepted: passingUnaccepted }) },
  };
}

function refuseToWrite(previous: Previous, dirt: readonly string[], options: RecordOptions): void {
  if (previous.state === "damaged" && options.accept === undefined) throw previous.damage;
  if (dirt.length > 0 && !options.allowDirty) {
    const cause = `the working tree has uncommitted changes: ${listOf(dirt)}`;
    const remedy =
      previous.state === "deleted"
        ? `${RESTORE_LOCKFILE}, or review a new one with \`vise record --preview\``
        : "commit them, or pass --allow-dirty";
    throw new Refusal("working-tree", forOperator(cause, remedy));
  }
  if (previous.state !== "none" && options.accept === undefined && !options.reviewed) {
    if (previous.state === "retired") throw unreviewedRestart(previous.commit);
    const remedy = `the operator runs \`vise record --preview${probeFlags(options)}\`, then \`--accept DIGEST\`; or \`--i-reviewed-the-diff\``;
    const existing = previous.state === "deleted" ? "HEAD has a baseline" : "a baseline exists";
    throw new Refusal("operator-review", forOperator(`${existing}, and replacing it needs a review`, remedy));
  }
}

function unreviewedRestart(commit: string): Refusal {
  const last = commit.slice(0, 12);
  const cause = `${LOCKFILE} was deleted after ${last}, and replacing that baseline needs a review`;
  const remedy =
    "to start afresh, the operator runs `vise record --preview`, then `--accept DIGEST`; or `vise record --i-reviewed-the-diff`. " +
    `\`git checkout ${last} -- ${LOCKFILE} ${BLOBS}\` brings the old baseline back`;
  return new Refusal("operator-review", forOperator(cause, remedy));
}

async function reviewOf(
  session: Session,
  previous: Previous,
  { candidate, notes: recordingNotes = [] }: { candidate: Baseline; notes?: readonly string[] },
  { preview, reviewed, all, full, new: onlyNew }: RecordOptions,
) {
  const changes =
    previous.state !== "none" || preview || reviewed || onlyNew
      ? compareBaselines(reviewedAgainst(previous), candidate)
      : [];
  const bytesOf = await bytesForChanges(session, previous, changes);
  const changeset = changesetOf(changes, bytesOf);
  const notes = [...(await notesOnCommitting(session, previous, candidate)), ...recordingNotes];
  const review = {
    candidate: candidateDigest(candidate),
    review_diff: full ? describeInFull(changeset, bytesOf) : describeChangeset(changeset, bytesOf, all),
    ...(changeset.groups.length > 0 && { groups: groupReplies(changeset.groups, bytesOf, all) }),
    ...(changeset.moves.length > 0 && { moves: changeset.moves }),
    ...(notes.length > 0 && { notes }),
  };
  return { review, report: { ...changesetReport(changeset), bytesOf } };
}
