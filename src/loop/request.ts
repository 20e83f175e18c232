import { realpathSync } from "node:fs";
import { tryGit } from "../git/git.js";
import { findProject, type Project, requireCommit } from "../git/project.js";
import { hasObject, resolveRef } from "../git/refs.js";
import { forOperator, misuse, Refusal } from "../model/failure.js";
import { isAmong, LOCKFILE } from "../model/paths.js";
import { type Goal, readGoal } from "./goal.js";
import type { LoopOptions } from "./options.js";
import type { Constraints } from "./state/schema.js";
import { stateHome } from "./state/store.js";
import { type Contract, findContracts, findLinks, type UserFile } from "./work/user-files.js";

/** The operator's options, checked against the repository. */
export interface Request {
  options: LoopOptions;
  project: Project;
  goal: Goal;
  fork: string;
  /** Whether the fork has a baseline. */
  gated: boolean;
  constraints: Constraints;
  contracts: Contract[];
  links: UserFile[];
}

export async function requestOf(options: LoopOptions): Promise<Request> {
  const project = await findProject("loop", options.cwd);
  requireCommit(project);
  const cwd = realpathSync.native(options.cwd);
  const goal = readGoal(options.goal, cwd);
  const fork = await resolveRef("loop", project.root, options.from ?? "HEAD");
  const contracts = findContracts(options.contracts, cwd, project);
  const links = await findLinks(options.links, cwd, project);
  if (isAmong(stateHome(), [project.top])) {
    const cause = `worktrees would go to ${stateHome()}, inside the repository`;
    throw new Refusal("@state", forOperator(cause, "set XDG_STATE_HOME to a folder outside it"));
  }
  await requireIdentity(project);
  if (await hasObject(project.root, "refs/heads/vise")) {
    const cause = "git cannot make branches under vise/ while a branch is named vise";
    throw new Refusal("@git", forOperator(cause, "rename it with `git branch -m vise NAME`"));
  }
  const gated = await hasObject(project.root, `${fork}:./${LOCKFILE}`);
  const frozen = contracts.map(({ path, hash }) => ({ path, hash }));
  const { verify, scope, minCoverage, fuzz } = options;
  if (minCoverage !== undefined && !gated) {
    throw misuse("loop", "--min-coverage needs probes, but the fork has no baseline", "record one, and commit it");
  }
  const constraints = {
    verify,
    scope,
    contracts: frozen,
    ...(minCoverage !== undefined && { minCoverage }),
    ...(fuzz !== undefined && { fuzz }),
  };
  return { options, project, goal, fork, gated, constraints, contracts, links };
}

async function requireIdentity({ root }: Project): Promise<void> {
  for (const role of ["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"]) {
    if ((await tryGit(root, "var", role)).exit === 0) continue;
    const cause = "git does not know who you are, so the work could not be committed";
    throw new Refusal("@git", forOperator(cause, "set user.name and user.email with `git config`"));
  }
}
