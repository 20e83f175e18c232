// The files that say what a probe is, as opposed to the code that it runs.

import { cpSync, existsSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isTestFile } from "../../coverage/file-kinds.js";
import type { FileChange } from "../../git/changes.js";
import { dependencies, isCommand } from "../../manifest/expand.js";
import { Inputs } from "../../manifest/inputs.js";
import { artifactsOf, type Manifest } from "../../manifest/manifest.js";
import { protectedFiles } from "../../manifest/operator-files.js";
import { type Failure, forOperator } from "../../model/failure.js";
import { canonical, fromTop, isAmong, MANIFEST } from "../../model/paths.js";
import type { Probe } from "../../run/probe.js";
import type { Results } from "../../run/results.js";
import type { Session } from "../../run/session.js";
import { changedKeys } from "../../text/order.js";
import { listOf } from "../../text/phrases.js";
import { realPathOf } from "../../util/files.js";

/** From the project's root. */
export function definitionsOf({ calls, values }: Manifest, probes: Iterable<Probe>): Set<string> {
  const own = [...probes].flatMap((probe) => [
    ...probe.deps.keys(),
    ...(probe.pin?.specs.keys() ?? []),
    probe.source?.file,
    isCommand(probe) ? probe.spec.each_line : undefined,
  ]);
  const paths = [MANIFEST, values.serializers, ...calls.map((spec) => spec.calls), ...own];
  return new Set(paths.flatMap((path) => (path === undefined ? [] : canonical(path))));
}

/** Makes a checkout define these probes as the working tree does. Its code stays as it is. */
export function copyDefinitions(
  { project, manifest }: Session,
  copy: { root: string; top: string },
  probes: Results["probes"],
  changes: readonly FileChange[],
): void {
  const all = [...probes.values()];
  // A test file needs its helpers and Vitest's configuration too.
  const tests = all.some(({ source }) => source) ? changes.map(({ path }) => fromTop(project.prefix, path)) : [];
  const protects = [...protectedFiles(project.root, manifest).hashes.keys()];
  const paths = new Set([
    ...definitionsOf(manifest, all),
    ...tests.filter(isTestFile),
    ...protects.filter((path) => !existsSync(join(copy.root, path))),
    ...formerInputs(copy.root, manifest, all),
  ]);
  for (const path of paths) {
    const from = join(project.root, path);
    const to = join(realPathOf(dirname(join(copy.root, path))), basename(path));
    // A link may lead out of the checkout, as those to the installed packages do.
    if (!isAmong(to, [copy.top])) continue;
    rmSync(to, { recursive: true, force: true });
    if (existsSync(from)) cpSync(from, to, { recursive: true, dereference: true });
  }
}

/** What the probes' folders and globs match in the checkout. The working tree may have lost some of it. */
function formerInputs(root: string, manifest: Manifest, probes: readonly Probe[]): string[] {
  const inputs = new Inputs(root, artifactsOf(manifest.probe));
  const calls = manifest.calls.filter((spec) => probes.some(({ id }) => id.startsWith(`${spec.id}:`)));
  const specs = new Set([...probes.filter(isCommand).map(({ spec }) => spec), ...calls]);
  return [...specs].flatMap((spec) => [...dependencies(spec, inputs, undefined).deps.keys()]);
}

/** An entry that is frozen with another definition than the working tree's would drift at once. */
export function unlessSameDefinitions(own: Results["probes"], old: Results["probes"]): Failure | undefined {
  const differing = [...own].flatMap(([id, { runHash, deps }]) => {
    const other = old.get(id);
    const inputs = other ? changedKeys(deps, other.deps) : [];
    return other?.runHash !== runHash ? id : inputs.length > 0 ? `${id} (${listOf(inputs)})` : [];
  });
  if (differing.length === 0) return undefined;
  return forOperator(
    `on the old code these probes are missing, or have another definition or input: ${listOf(differing)}`,
    "keep what defines them out of the code and its build, or record them without --at",
  );
}
