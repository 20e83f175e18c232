import { existsSync } from "node:fs";
import { join } from "node:path";
import { sweepDrafts, takeRunLock } from "../baseline/run-lock.js";
import { findProject, insideOwnProbe, requireCommit } from "../git/project.js";
import { missingManifest } from "../manifest/manifest.js";
import { forOperator, misuse, Refusal } from "../model/failure.js";
import { MANIFEST } from "../model/paths.js";
import { atExit } from "../process/at-exit.js";
import { Orphans } from "../process/orphans.js";
import { type Checkout, openCheckout } from "./checkout.js";
import type { RunOptions } from "./options.js";

/** The user's own checkout, held under the run lock from a command's start to its end. */
export interface Session extends Checkout {
  command: string;
}

export async function withSession<Reply>(
  command: string,
  options: RunOptions,
  work: (session: Session) => Promise<Reply>,
): Promise<Reply> {
  const session = await openSession(command, options);
  try {
    return await work(session);
  } finally {
    session.close();
  }
}

export async function openSession(command: string, options: RunOptions): Promise<Session> {
  const { signal, onEvent: emit = () => {} } = options;
  refuseBadJobs(command, options.jobs);
  const project = await findProject(command, options.cwd);
  const { root } = project;
  refuseRecursion(command, root);
  requireCommit(project);
  if (!existsSync(join(root, MANIFEST))) throw missingManifest(root);

  const undo: (() => void)[] = [];
  const close = (): void => {
    for (const step of undo.splice(0).reverse()) step();
  };
  try {
    const lock = await takeRunLock(root, () => emit({ type: "waiting" }), signal);
    undo.push(() => lock.release(), atExit(close));
    const orphans = new Orphans(root);
    orphans.cleanUpAfterKilledRun();
    sweepDrafts(root);

    undo.push(() => orphans.close());

    // Only now: the files may have changed while this command waited for the lock.
    const checkout = await openCheckout(project, options, orphans);
    undo.push(checkout.close);
    return { ...checkout, command, close };
  } catch (error) {
    close();
    throw error;
  }
}

function refuseBadJobs(command: string, jobs: RunOptions["jobs"]): void {
  if (jobs === undefined || jobs === "auto" || (Number.isInteger(jobs) && jobs >= 1 && jobs <= 1024)) return;
  throw misuse(command, "--jobs is not a valid number of jobs", 'give "auto" or a whole number from 1 to 1024');
}

/** The outer run holds the lock, so waiting for it would never end. */
function refuseRecursion(command: string, root: string): void {
  if (!insideOwnProbe(root)) return;
  const cause = `\`vise ${command}\` was started by one of this project's own probes (VISE_ROOT names it)`;
  throw new Refusal("@nested", forOperator(cause, "take it out of the probe, or run it on another project"));
}
