import { baselineAt, bytesAt } from "../baseline/at-ref.js";
import { readBlob } from "../baseline/blobs.js";
import { loadBaseline } from "../baseline/load.js";
import { compareBaselines } from "../diff/baselines.js";
import { changesetOf, describeChangeset } from "../diff/changeset.js";
import { type GroupReply, groupReplies } from "../diff/groups.js";
import { describeInFull } from "../diff/whole.js";
import { findProject, requireCommit } from "../git/project.js";
import { nameOfBase, resolveBase } from "../git/refs.js";
import { forOperator, Refusal } from "../model/failure.js";
import { LOCKFILE } from "../model/paths.js";
import { type Envelope, envelope } from "../reply/envelope.js";
import type { Outcome } from "../reply/outcome.js";
import { countOf } from "../text/phrases.js";
import { shellWord } from "../text/shell-words.js";
import { UNRECORDED } from "../verdict/judge.js";
import type { Move } from "../verdict/moves.js";
import { changesetReport, type ReportOptions, reporting, saveReport } from "./report.js";

interface DiffOptions extends ReportOptions {
  ref?: string | undefined;
  all?: boolean | undefined;
  /** Give each probe its own diff in `review_diff`, with nothing cut. */
  full?: boolean | undefined;
}

export interface DiffReply extends Envelope {
  ref: string;
  commit: string;
  /** Every id or failure key whose entry differs. */
  changed: string[];
  groups: GroupReply[];
  moves?: Move[];
  review_diff: string;
}

/** How the baseline differs from the one at a ref. It runs nothing, and takes no lock. */
export function diff(options: DiffOptions): Promise<DiffReply | Outcome> {
  return reporting("diff", options, async () => {
    const { ref = "HEAD", all, full } = options;

    const project = await findProject("diff", options.cwd);
    const { root } = project;
    requireCommit(project);
    const base = await resolveBase("diff", root, ref);
    const { commit } = base;
    const [before, after] = [await baselineAt(root, commit), loadBaseline(root, "")?.baseline];
    if (!before)
      throw new Refusal(
        LOCKFILE,
        forOperator(`${nameOfBase(ref, base)} has no baseline to compare with`, "name a commit that has one"),
      );
    if (!after) throw new Refusal(LOCKFILE, UNRECORDED);

    const changes = compareBaselines(before, after);
    const bytesOf = await bytesAt(root, commit, changes, (hash) => readBlob(root, hash));
    const changeset = changesetOf(changes, bytesOf);
    const changed = [...new Set(changes.map(({ id }) => id))];
    const answer =
      changed.length > 0
        ? envelope("diff", "human", "review these changes")
        : envelope("diff", "proceed", "the baselines are the same");
    const headline = diffHeadline({ ref, changed });
    await saveReport(options, () => ({
      command: options.ref === undefined ? "vise diff" : `vise diff ${shellWord(ref)}`,
      headline,
      next: answer.next,
      bytesOf,
      ...changesetReport(changeset),
    }));
    const groups = groupReplies(changeset.groups, bytesOf, all);
    const { moves } = changeset;
    const described = full ? describeInFull(changeset, bytesOf) : describeChangeset(changeset, bytesOf, all);
    return { ...answer, ref, commit, changed, groups, ...(moves.length > 0 && { moves }), review_diff: described };
  });
}

export function diffHeadline({ ref, changed }: Pick<DiffReply, "ref" | "changed">): string {
  return `DIFF — ${changed.length === 0 ? "no change" : countOf(changed.length, "change")} since ${ref}`;
}
