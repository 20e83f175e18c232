import { existsSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_CALLS_ID } from "../../languages/javascript/calls/calls-file.js";
import type { Manifest } from "../../manifest/manifest.js";
import type { CommandSpec, ProbeSpec } from "../../manifest/schema.js";
import { misuse } from "../../model/failure.js";
import { MANIFEST } from "../../model/paths.js";
import type { Next } from "../../reply/envelope.js";
import { probeForSaved } from "../../scenarios/commands/stdin-probe.js";
import type { Finding, Target } from "../../scenarios/target.js";
import { countOf, listOf } from "../../text/phrases.js";
import { writeWithFolders } from "../../util/files.js";
import { appendTable, callsTable, entryText, setupTable, tomlString } from "../add/draft.js";

export const BARE_MANIFEST = "[vise]\nversion = 1\n";

/** Adds findings to their probes, and declares one for those that no probe can take. */
export async function saveFindings(
  root: string,
  manifest: Manifest,
  found: ReadonlyMap<Target, readonly Finding[]>,
  { commit, setup }: { commit: string; setup: CommandSpec | undefined },
): Promise<Next> {
  const files: string[] = [];
  let leftOut = 0;
  for (const [target, findings] of found) {
    const all = findings.map(({ input }) => input);
    const inputs = all.length > 0 && target.recordable ? await target.recordable(all, root) : all;
    leftOut += all.length - inputs.length;
    if (inputs.length === 0) continue;
    const isUndeclared = findings.some(({ probe }) => probe === undefined);
    if (isUndeclared && [...manifest.probe, ...manifest.metric].some(({ id }) => id === DEFAULT_CALLS_ID))
      throw taken(DEFAULT_CALLS_ID, "make a calls file with `vise capture ID`, then save again");
    const command = missingCommand(manifest, findings[0]?.probe);
    files.push(...target.save(inputs, root));
    if (command) appendTable(root, MANIFEST, commandTable(command));
    if (!isUndeclared) continue;
    if (!existsSync(join(root, MANIFEST))) writeWithFolders(join(root, MANIFEST), BARE_MANIFEST);
    if (setup && !manifest.setup) appendTable(root, MANIFEST, setupTable(setup));
    appendTable(root, MANIFEST, callsTable(DEFAULT_CALLS_ID, target.name));
  }
  const details = [
    leftOut > 0 && `left out ${countOf(leftOut, "call")} whose result depends on the order of calls`,
    files.length > 0
      ? `saved in ${listOf(files)}; the operator freezes the old results with \`vise record --new --at ${commit.slice(0, 12)}\``
      : "nothing was saved, so undo the change or write a test for it",
  ];
  return { action: "revert", detail: details.filter(Boolean).join("; ") };
}

/** The probe that must be declared before the findings of this one can be recorded. */
function missingCommand(manifest: Manifest, id: string | undefined): ProbeSpec | undefined {
  const source = manifest.probe.find((spec) => spec.id === id);
  const wanted = source && probeForSaved(source);
  if (!wanted || !hasId(manifest, wanted.id)) return wanted;
  if (manifest.probe.some((spec) => spec.id === wanted.id && spec.each === wanted.each)) return undefined;
  throw taken(wanted.id, "rename that entry, then save again");
}

function commandTable(spec: ProbeSpec): string {
  const inline = (pairs: string[][]): string | false =>
    pairs.length > 0 && `{ ${pairs.map(([name = "", value]) => `${tomlString(name)} = ${value}`).join(", ")} }`;
  const more = {
    timeout: spec.timeout,
    serial: spec.serial,
    env: inline(Object.entries(spec.env).map(([name, value]) => [name, tomlString(value)])),
    matrix: inline(
      Object.entries(spec.matrix ?? {}).map(([name, all]) => [name, `[${all.map(tomlString).join(", ")}]`]),
    ),
  };
  return [entryText(spec), ...Object.entries(more).flatMap(([key, value]) => (value ? `${key} = ${value}` : []))].join(
    "\n",
  );
}

function hasId({ probe, calls, metric }: Manifest, id: string): boolean {
  return [...probe, ...calls, ...metric].some((entry) => entry.id === id);
}

function taken(id: string, remedy: string): Error {
  return misuse("fuzz", `${MANIFEST} already has "${id}", so the findings were not saved`, remedy);
}
