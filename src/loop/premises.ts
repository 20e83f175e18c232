// Whether what an earlier run was held to is still what the fork asks for.

import { isDeepStrictEqual } from "node:util";
import { textAt } from "../baseline/at-ref.js";
import { git, records, tryGit } from "../git/git.js";
import type { Project } from "../git/project.js";
import { hasObject } from "../git/refs.js";
import { fromTop } from "../model/paths.js";
import { parsePackage } from "../util/package-json.js";
import type { Request } from "./request.js";
import type { LoopRun } from "./state/schema.js";
import { checkScriptsOf, operatorFilesAt } from "./work/project-facts.js";

/** Why a run says nothing of the fork that is asked for now, if it does not. Merging its commit changes no premise. */
export async function changedPremise(
  run: LoopRun,
  { project, fork, options, gated }: Request,
): Promise<string | undefined> {
  if (fork === run.fork) return undefined;
  const { repository: root, step } = run;
  const commit = step.name === "ended" ? step.commit : undefined;
  const forkHolds = async (ancestor: string): Promise<boolean> =>
    (await tryGit(root, "merge-base", "--is-ancestor", ancestor, fork)).exit === 0;
  const isMerged = commit !== undefined && (await forkHolds(commit));
  const hasMovedOn = options.from === undefined && (await forkHolds(run.fork));
  if (!isMerged && !hasMovedOn) return "the fork is another commit";

  const known = commit !== undefined && (await hasObject(root, commit)) ? [run.fork, commit] : [run.fork];
  if (gated && (await baselineDiffers(project, known, fork))) return "the baseline has changed";
  if (run.terms.verify.length > 0) return undefined;
  const scriptsAt = async (ref: string): Promise<unknown> =>
    checkScriptsOf(parsePackage((await textAt(root, ref, "package.json")) ?? ""));
  const [now, ...before] = await Promise.all([fork, ...known].map(scriptsAt));
  return before.some((scripts) => isDeepStrictEqual(scripts, now)) ? undefined : "the package's checks have changed";
}

/** Whether the fork has one of the operator's files as none of the known commits has it. */
async function baselineDiffers(project: Project, known: readonly string[], fork: string): Promise<boolean> {
  const { root, prefix } = project;
  const changedSince = async (ref: string): Promise<Set<string>> =>
    new Set(records(await git(project.top, "diff-tree", "-r", "-z", "--name-only", ref, fork)));
  const [own, changes] = await Promise.all([operatorFilesAt(root, fork), Promise.all(known.map(changedSince))]);
  const isNew = (path: string): boolean => changes.every((paths) => paths.has(path));
  return [...(changes[0] ?? [])].some((path) => isNew(path) && own.includes(fromTop(prefix, path)));
}
