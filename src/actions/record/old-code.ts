// `vise record --at`: the working tree says what the probes are, and a commit's code answers them.

import { changesSince } from "../../git/changes.js";
import { StandaloneCheckout } from "../../git/checkouts/standalone.js";
import { findProject } from "../../git/project.js";
import { resolveRef } from "../../git/refs.js";
import { installOldPackages } from "../../languages/javascript/packages/old-packages.js";
import { type Checkout, openCheckout } from "../../run/checkout.js";
import type { RunOptions } from "../../run/options.js";
import type { Results } from "../../run/results.js";
import type { Session } from "../../run/session.js";
import { copyDefinitions } from "./definitions.js";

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
    await installOldPackages(copy, { project, changes, runner, remedy: "give --at a commit that does" });
    copyDefinitions(session, copy, probes, changes);
    checkout = await openCheckout(await findProject(command, copy.root), options);
    return checkout;
  };
  try {
    const unmaskedBytesOf: Session["bytesOf"] = (hash) =>
      session.unmaskedBytesOf(hash) ?? checkout?.unmaskedBytesOf(hash);
    const bytesOf = session.secrets.masking(unmaskedBytesOf);
    return await work({ ...session, bytesOf, unmaskedBytesOf }, { commit, open });
  } finally {
    checkout?.close();
  }
}
