import { isLockfileDeleted, lastCommitWithLockfile, refuseAbandonedLockfile } from "../../baseline/deleted.js";
import { baselineIfReadable, loadBaseline, type StoredBaseline } from "../../baseline/load.js";
import { DamagedBaseline } from "../../baseline/read-lockfile.js";
import { type BaselineChange, compareBaselines } from "../../diff/baselines.js";
import type { BytesOf } from "../../diff/edits.js";
import type { Baseline } from "../../model/baseline.js";
import { Refusal } from "../../model/failure.js";
import { LOCKFILE } from "../../model/paths.js";
import type { Session } from "../../run/session.js";
import { listOf } from "../../text/phrases.js";
import { UNRECORDED } from "../../verdict/judge.js";

/** What a recording would replace. The note tells a reviewer what it is compared with, where that is not plain. */
export type Previous = { note?: string | undefined } & (
  | { state: "none"; baseline?: undefined }
  | ({ state: "whole" } & StoredBaseline)
  | { state: "deleted"; baseline: Baseline | undefined }
  // The deletion is committed. The old baseline is there for the review alone, so nothing in it can refuse a fresh start.
  | { state: "retired"; baseline?: undefined; commit: string; last: Baseline | undefined }
  | { state: "damaged"; damage: DamagedBaseline; baseline: Baseline | undefined }
);

export async function findPrevious({ project, manifest }: Session): Promise<Previous> {
  const { root } = project;
  let stored: StoredBaseline | undefined;
  try {
    stored = loadBaseline(root, manifest.document.text);
  } catch (damage) {
    if (!(damage instanceof DamagedBaseline)) throw damage;
    const committed = await committedBaseline(root);
    const baseline = committed ?? baselineIfReadable(root);
    const substitute = committed ? "HEAD's baseline" : baseline ? `what is left of ${LOCKFILE}` : "nothing";
    return { state: "damaged", damage, baseline, note: `${damage.message}, so this is compared with ${substitute}` };
  }
  if (stored) return { state: "whole", ...stored, note: await noteOnUncommitted(root, stored) };
  if (!(await isLockfileDeleted(root))) {
    await refuseAbandonedLockfile(project);
    return findInHistory(root);
  }
  const baseline = await committedBaseline(root);
  const substitute = baseline ? "so this is compared with HEAD's baseline" : "and HEAD's is damaged";
  return { state: "deleted", baseline, note: `${LOCKFILE} was deleted, ${substitute}` };
}

async function findInHistory(root: string): Promise<Previous> {
  const { commit, hidden } = await lastCommitWithLockfile(root);
  if (commit === undefined) {
    const note =
      "this clone lacks part of its history, so a baseline that was deleted there is not compared with this one";
    return { state: "none", note: hidden ? note : undefined };
  }
  const last = await unlessNewer(committedBaseline(root, commit));
  const substitute = last ? "so this is compared with that commit's baseline" : "whose baseline cannot be read";
  return {
    state: "retired",
    commit,
    last,
    note: `${LOCKFILE} was deleted after ${commit.slice(0, 12)}, ${substitute}`,
  };
}

/** What the reviewer is shown as the old side. */
export function reviewedAgainst(previous: Previous): Baseline | undefined {
  return previous.state === "retired" ? previous.last : previous.baseline;
}

/** Only a whole baseline can be changed in part. */
export function requireWhole(previous: Previous): asserts previous is Extract<Previous, { state: "whole" }> {
  if (previous.state === "damaged") throw previous.damage;
  if (previous.state !== "whole") throw new Refusal(LOCKFILE, UNRECORDED);
}

/** Where to find both sides of the changes. The blobs of a damaged or deleted baseline come from git. */
export async function bytesForChanges(
  { project, bytesOf }: Session,
  previous: Previous,
  changes: readonly BaselineChange[],
): Promise<BytesOf> {
  if (previous.state === "none" || previous.state === "whole") return bytesOf;
  const commit = previous.state === "retired" ? previous.commit : "HEAD";
  return (await import("../../baseline/at-ref.js")).bytesAt(project.root, commit, changes, bytesOf);
}

/** A lockfile that was swapped for another would otherwise pass for reviewed, since nothing differs from it. */
async function noteOnUncommitted(root: string, { baseline }: StoredBaseline): Promise<string | undefined> {
  const committed = await unlessNewer(committedBaseline(root));
  const ids = new Set(committed && compareBaselines(committed, baseline).map(({ id }) => id));
  if (ids.size === 0) return undefined;
  return `${LOCKFILE} already differed from HEAD's in ${listOf([...ids])}, which this review leaves out; \`vise diff\` shows every change since HEAD`;
}

/** That a newer vise wrote an old lockfile is no reason to refuse a recording which does not replace it. */
function unlessNewer(reading: Promise<Baseline | undefined>): Promise<Baseline | undefined> {
  return reading.catch((error) => {
    if (error instanceof Refusal && error.key === LOCKFILE) return undefined;
    throw error;
  });
}

async function committedBaseline(root: string, commit = "HEAD"): Promise<Baseline | undefined> {
  const { baselineAt } = await import("../../baseline/at-ref.js");
  try {
    return await baselineAt(root, commit);
  } catch (error) {
    if (error instanceof DamagedBaseline) return undefined;
    throw error;
  }
}
