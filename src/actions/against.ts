import { baselineAt, blobsAt, bytesAt, parseLockfileAt, textAt } from "../baseline/at-ref.js";
import { blobPath, blobsInUse, readBlob } from "../baseline/blobs.js";
import { loadBaseline, readLockfile } from "../baseline/load.js";
import { parseLockfile } from "../baseline/read-lockfile.js";
import { type BaselineChange, compareBaselines } from "../diff/baselines.js";
import { changesetOf } from "../diff/changeset.js";
import { nameOfBase, resolveBase } from "../git/refs.js";
import type { Baseline } from "../model/baseline.js";
import { type Failure, forOperator } from "../model/failure.js";
import { LOCKFILE, MANIFEST } from "../model/paths.js";
import type { Report } from "../report/changes/model.js";
import type { Session } from "../run/session.js";
import { listOf } from "../text/phrases.js";
import { changesetReport } from "./report.js";

/** A branch can re-record its own regression. This notices, by comparing the judge itself with a trusted ref's. */
export async function movedSince(ref: string, { command, project, manifest }: Session): Promise<Failure | undefined> {
  const { root } = project;
  const base = await resolveBase(command, root, ref);
  const { commit, forkedFrom } = base;
  const [theirManifest, theirLock] = await Promise.all([
    textAt(root, commit, MANIFEST),
    textAt(root, commit, LOCKFILE),
  ]);
  if (theirLock === undefined) {
    return forOperator(
      `${nameOfBase(ref, base)} has no baseline to compare with`,
      forkedFrom
        ? `once ${forkedFrom} has a baseline, merge it into this branch`
        : `merge a recorded baseline into ${ref} first, or name another ref`,
    );
  }

  const ourLock = readLockfile(root);
  const ours = (text: string): Baseline => parseLockfile(text, (hash) => readBlob(root, hash));
  const moved = theirManifest === manifest.document.text ? [] : [MANIFEST];
  if (ourLock === undefined) {
    moved.push(`${LOCKFILE} (deleted)`);
  } else if (ourLock !== theirLock) {
    const ids = await changedIds(async () =>
      compareBaselines(await parseLockfileAt(root, commit, theirLock), ours(ourLock)),
    );
    moved.push(`${LOCKFILE}${ids}`);
  } else {
    // Ours have been verified against their names.
    const inUse = blobsInUse(ours(ourLock));
    const theirs = await blobsAt(root, commit, inUse);
    moved.push(...[...inUse].filter((hash) => !theirs.has(hash)).map(blobPath));
  }
  if (moved.length === 0) return undefined;
  const views = moved.map((what) =>
    what === MANIFEST
      ? `\`git diff ${forkedFrom ? `--merge-base ${forkedFrom}` : ref} -- ${MANIFEST}\``
      : `\`vise diff ${ref}\``,
  );
  const behind =
    forkedFrom || ref === "HEAD" ? "" : `; if it is ${ref} that moved, merge it in, or use --against ${ref}...HEAD`;
  const remedy = `a person reviews it with ${[...new Set(views)].join(" and ")}${behind}`;
  return forOperator(`the judge differs from the one at ${nameOfBase(ref, base)}: ${listOf(moved)}`, remedy);
}

/** The report, followed by what the branch has recorded since the ref. Its reviewer must see both. */
export async function withRecordedChanges(report: Report, ref: string, { command, project }: Session): Promise<Report> {
  const { root } = project;
  const { commit } = await resolveBase(command, root, ref);
  // `@against` has said that they differ. A baseline that cannot be read only leaves that without detail.
  const [before, after] = [await baselineAt(root, commit).catch(() => undefined), loadBaseline(root, "")?.baseline];
  if (!before || !after) return report;
  const changes = compareBaselines(before, after);
  const bytesOf = await bytesAt(root, commit, changes, report.bytesOf);
  const { groups, remarks } = changesetReport(changesetOf(changes, bytesOf));
  const recorded = <Entry extends { label: string }>(entry: Entry): Entry => ({
    ...entry,
    label: `recorded: ${entry.label}`,
  });
  return {
    ...report,
    groups: [...report.groups, ...groups.map(recorded)],
    remarks: [...report.remarks, ...remarks.map(recorded)],
    bytesOf,
  };
}

async function changedIds(compare: () => Promise<BaselineChange[]>): Promise<string> {
  try {
    const ids = (await compare()).map(({ id }) => id);
    return ids.length > 0 ? ` (${listOf([...new Set(ids)], 10)})` : "";
  } catch {
    // That they differ is the finding. A lockfile that cannot be read only leaves it without detail.
    return "";
  }
}
