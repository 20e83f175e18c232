// `vise record --at`: the working tree says what the probes are, and a commit's code answers them.

import { haveDependenciesChanged } from "../../fuzz/dependencies.js";
import { changesSince } from "../../git/changes.js";
import { installSteps } from "../../git/checkouts/install.js";
import { linkPackages } from "../../git/checkouts/packages.js";
import { StandaloneCheckout } from "../../git/checkouts/standalone.js";
import { callerEnvironment } from "../../git/git.js";
import { findProject } from "../../git/project.js";
import { resolveRef } from "../../git/refs.js";
import { forOperator, Refusal } from "../../model/failure.js";
import { Tail } from "../../process/capture.js";
import { unlessSuccessful } from "../../process/endings.js";
import { type Checkout, openCheckout } from "../../run/checkout.js";
import type { RunOptions } from "../../run/options.js";
import type { Results } from "../../run/results.js";
import type { Session } from "../../run/session.js";
import { shellWord } from "../../text/shell-words.js";
import { copyDefinitions } from "./definitions.js";

const INSTALL_SECONDS = 600;

export interface OldCode {
  commit: string;
  /** Checks the commit out, with the working tree's definitions of these probes. */
  open(probes: Results["probes"]): Promise<Checkout>;
}

/** The session that `work` gets also finds what the old code printed. The checkout goes with that session's scratch. */
export async function withOldCode<Reply>(
  session: Session,
  ref: string,
  options: RunOptions,
  work: (session: Session, old: OldCode) => Promise<Reply>,
): Promise<Reply> {
  const { project, runner, command } = session;
  const commit = await resolveRef(command, project.root, ref);
  let checkout: Checkout | undefined;
  const open: OldCode["open"] = async (probes) => {
    session.emit({ type: "progress", stage: `checking out ${commit.slice(0, 7)}`, done: 0, total: 1 });
    const changes = await changesSince(project, commit, runner.scratch.freshPath());
    const copy = await StandaloneCheckout.ofCommit(project, commit, runner.scratch.freshPath());
    await install(session, copy, haveDependenciesChanged(changes, copy.top, project.top));
    copyDefinitions(session, copy, probes, changes);
    checkout = await openCheckout(await findProject(command, copy.root), options);
    return checkout;
  };
  try {
    const bytesOf: Session["bytesOf"] = (hash) => session.bytesOf(hash) ?? checkout?.bytesOf(hash);
    return await work({ ...session, bytesOf }, { commit, open });
  } finally {
    checkout?.close();
  }
}

async function install({ project, runner }: Session, copy: StandaloneCheckout, isOutdated: boolean): Promise<void> {
  // An install needs the caller's settings for its registry.
  const env = Object.fromEntries(
    Object.entries(callerEnvironment()).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])),
  );
  for (const { run, cwd } of installSteps(copy).filter(({ run }) => isOutdated || run.startsWith("git "))) {
    const tail = new Tail();
    const step = { run: `cd ${shellWord(cwd)} && ${run}`, timeout: INSTALL_SECONDS, env };
    const failure = unlessSuccessful(await runner.run(step, (_stream, bytes) => tail.add(bytes)), tail.text, "");
    if (!failure) continue;
    const cause = `${copy.base.slice(0, 7)} does not install with \`${run}\`: ${failure.cause}`;
    throw new Refusal("@install", { ...failure, ...forOperator(cause, "give --at a commit that does") });
  }
  if (!isOutdated) await linkPackages(project.top, copy.top);
}
