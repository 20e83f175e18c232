import { textAt } from "../../baseline/at-ref.js";
import { blobPath, blobsInUse, checkBlob } from "../../baseline/blobs.js";
import { callListsOf } from "../../baseline/call-lists.js";
import { formatLockfile } from "../../baseline/format-lockfile.js";
import { blobsFromHistory, parseWithHistory } from "../../baseline/history.js";
import { readLockfile } from "../../baseline/load.js";
import { DamagedBaseline } from "../../baseline/read-lockfile.js";
import { sweepDrafts, takeRunLock } from "../../baseline/run-lock.js";
import { saveBaseline, writeDurably } from "../../baseline/save.js";
import { mergeSides, type Revisions, unmergedFiles } from "../../git/merge-sides.js";
import { findProject, requireCommit } from "../../git/project.js";
import { type JoinedBaseline, joinBaselines } from "../../merge/baselines.js";
import { readSides } from "../../merge/three-way.js";
import { type Baseline, DISPUTED } from "../../model/baseline.js";
import { forOperator, Refusal } from "../../model/failure.js";
import { isAmong, LOCKFILE, STATE } from "../../model/paths.js";
import { type Envelope, envelope } from "../../reply/envelope.js";
import { replying } from "../../reply/errors.js";
import type { AnyOutcome } from "../../reply/outcome.js";
import type { CommonOptions } from "../../run/options.js";
import { listOf } from "../../text/phrases.js";
import { shellWord } from "../../text/shell-words.js";
import { joinDefinitions } from "./definitions.js";

export interface MergeReply extends Envelope {
  /** The files that it wrote, other than blobs. */
  joined: string[];
  /** How many blobs it brought back. */
  restored: number;
  /** What both sides changed. It needs a review. */
  disputed: string[];
  /** The files whose conflicts are left to a person. */
  unresolved: string[];
}

interface MergeFacts extends Omit<MergeReply, keyof Envelope | "unresolved"> {
  /** For each unresolved file, the tables or helpers that both sides changed. */
  conflicts: Map<string, string[]>;
}

const REBUILD = "rebuild the baseline with `vise record --preview` and the command that prints";

/** Joins what a git merge or rebase has left of the baseline. It runs no probe, and stages nothing. */
export function merge({ cwd, signal, onEvent }: CommonOptions): Promise<MergeReply | AnyOutcome> {
  return replying("merge", async () => {
    const project = await findProject("merge", cwd);
    requireCommit(project);
    // No session, since that needs a manifest without conflicts.
    const lock = await takeRunLock(project.root, () => onEvent?.({ type: "waiting" }), signal);
    try {
      sweepDrafts(project.root);
      return replyOf(await mergeIn(project.root), await unmergedFiles(project.root));
    } finally {
      lock.release();
    }
  });
}

async function mergeIn(root: string): Promise<MergeFacts> {
  const before = readLockfile(root);
  const current = before === undefined ? undefined : await parseWithHistory(root, before).catch(ifDamaged);
  const sides = await mergeSides(root, LOCKFILE);
  // Whoever has changed a readable lockfile since the merge has settled what it holds.
  const joins = sides && !(sides.isCommitted && current && before !== (await textAt(root, "HEAD", LOCKFILE)));
  const joined = joins ? await joinAt(root, sides.revisions, current) : undefined;
  const baseline = joined?.baseline ?? current;
  if (!baseline) {
    const cause = before === undefined ? `there is no ${LOCKFILE}` : `${LOCKFILE} is damaged, and HEAD is no merge`;
    throw new Refusal(LOCKFILE, forOperator(cause, `restore it from git, or ${REBUILD}`));
  }

  const blobs = await lostBlobs(root, baseline);
  const formatted = formatLockfile(baseline);
  const isSame = current !== undefined && formatLockfile(current) === formatted;
  const definitions = sides ? [...(await joinDefinitions(root, sides.revisions))] : [];
  await saveBaseline(root, { baseline, text: isSame ? (before as string) : formatted }, (hash) => blobs.get(hash));
  for (const [path, { text }] of definitions) if (text !== undefined) await writeDurably(root, path, text);

  const open = [...baseline.probes, ...baseline.metrics].flatMap(([id, { runHash }]) =>
    runHash === DISPUTED ? id : [],
  );
  return {
    joined: [...(isSame ? [] : [LOCKFILE]), ...definitions.flatMap(([path, { contested }]) => (contested ? [] : path))],
    restored: blobs.size,
    disputed: [...new Set([...(joined?.disputed ?? []), ...open])],
    conflicts: new Map(definitions.flatMap(([path, { contested }]) => (contested ? [[path, contested]] : []))),
  };
}

function ifDamaged(error: unknown): undefined {
  if (error instanceof DamagedBaseline) return undefined;
  throw error;
}

async function joinAt(
  root: string,
  revisions: Revisions,
  current: Baseline | undefined,
): Promise<JoinedBaseline | undefined> {
  const at = async (revision: string | undefined): Promise<Baseline | undefined> => {
    const text = revision && (await textAt(root, revision, LOCKFILE));
    if (text === undefined) return undefined;
    return parseWithHistory(root, text).catch((error) => {
      ifDamaged(error);
      throw new Refusal(LOCKFILE, forOperator(`at ${revision}, ${error.failure.cause}`, REBUILD));
    });
  };
  return joinBaselines(await readSides(revisions, at), current);
}

async function lostBlobs(root: string, baseline: Baseline): Promise<Map<string, Buffer>> {
  const lists = new Set([...callListsOf(baseline).values()].map(({ hash }) => hash));
  const lost = [...blobsInUse(baseline)].filter((hash) => !lists.has(hash) && checkBlob(root, hash) !== "intact");
  const found = await blobsFromHistory(root, lost);
  const gone = lost.filter((hash) => !found.has(hash)).map(blobPath);
  if (gone.length === 0) return found;
  const remedy = `fetch the whole history (\`git fetch --unshallow\`) and run this again, or ${REBUILD}`;
  throw new Refusal(
    LOCKFILE,
    forOperator(`no commit of this clone has ${listOf(gone, 2)}, so nothing was written`, remedy),
  );
}

function replyOf({ conflicts, ...facts }: MergeFacts, unmerged: readonly string[]): MergeReply {
  const { joined, disputed } = facts;
  const unresolved = [...conflicts.keys()];
  const places = [...conflicts].map(([path, names]) =>
    names.length > 0 ? `${path} (both sides changed ${listOf(names)})` : path,
  );
  const others = unmerged.filter((path) => !isAmong(path, [LOCKFILE, STATE, ...joined, ...unresolved]));
  const commit = `\`git add ${[...new Set([LOCKFILE, STATE, ...joined])].map(shellWord).join(" ")}\` and commit`;
  const steps = [
    ...(unresolved.length > 0 ? [`resolve the conflict in ${listOf(places)} by hand`] : []),
    ...(others.length > 0 ? [`resolve and add what git still lists as unmerged (${listOf(others)})`] : []),
    commit,
    disputed.length > 0
      ? `review ${listOf(disputed)} with \`vise review\` or \`vise record --preview\``
      : "run `vise gate`",
  ];
  const needsPerson = disputed.length + unresolved.length > 0;
  return {
    ...envelope("merge", needsPerson ? "human" : "proceed", steps.join(", then "), needsPerson ? 2 : 0),
    ...facts,
    unresolved,
  };
}
