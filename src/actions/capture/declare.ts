// Where captured calls go, and their entry in the manifest.

import { defaultCallsPath } from "../../languages/javascript/calls/calls-file.js";
import { readProposals } from "../../manifest/manifest.js";
import { OperatorFiles } from "../../manifest/operator-files.js";
import { type CallsSpec, type CommandSpec, isCallsSpec } from "../../manifest/schema.js";
import { misuse } from "../../model/failure.js";
import { canonical, MANIFEST, PROPOSALS } from "../../model/paths.js";
import type { Session } from "../../run/session.js";
import { appendTable, callsTable, checkedEntry, setupTable } from "../add/draft.js";

export interface Target {
  id: string;
  file: string;
  /** The manifest, or the proposals. */
  declaredIn: string;
  /** Its entry, if it has one already. */
  spec: CallsSpec | undefined;
}

/** Proposals for a probe that the manifest has already become a probe of their own. */
export function targetOf({ project, manifest }: Session, wanted: string, propose: boolean): Target {
  const id = propose && manifest.calls.some((entry) => entry.id === wanted) ? `${wanted}-proposed` : wanted;
  const file = defaultCallsPath(id);
  checkedEntry("capture", callsTable(id, file));
  const declared = [...manifest.calls, ...manifest.probe, ...manifest.metric].find((entry) => entry.id === id);
  const spec = (propose ? readProposals(project.root).filter(isCallsSpec) : manifest.calls).find(
    (entry) => entry.id === id,
  );
  if (declared && declared !== spec)
    throw misuse("capture", `${MANIFEST} already has "${id}"`, "name another id, as in `vise capture more`");
  const target = { id, file: canonical(spec?.calls ?? file), declaredIn: propose ? PROPOSALS : MANIFEST, spec };
  if (!propose || !OperatorFiles.onDisk(project.root, manifest).includes(target.file)) return target;
  throw misuse("capture", `${target.file} is the operator's`, "name another id, as in `vise capture more --propose`");
}

/** Declares the file and its build, where they are not yet. It gives notes for the user. */
export function declareTarget(
  { project, manifest }: Session,
  { id, file, declaredIn, spec }: Target,
  setup: CommandSpec | undefined,
): string[] {
  const needsSetup = setup && !manifest.setup;
  if (needsSetup && declaredIn === MANIFEST) appendTable(project.root, MANIFEST, setupTable(setup));
  if (!spec) appendTable(project.root, declaredIn, callsTable(id, file));
  if (!needsSetup) return [];
  return [
    `the entry point is a build, so ${MANIFEST} ${declaredIn === MANIFEST ? "now has" : "will need"} a [setup] that runs \`${setup.run}\``,
  ];
}
