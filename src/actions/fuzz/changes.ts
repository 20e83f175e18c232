// The changes that a comparison has to account for.

import picomatch from "picomatch";
import type { FileChange } from "../../git/changes.js";
import type { Project } from "../../git/project.js";
import type { Manifest } from "../../manifest/manifest.js";
import { Refusal } from "../../model/failure.js";
import { canonical, fromTop, isOwnState } from "../../model/paths.js";
import { UNCHANGED } from "../../reply/fuzz.js";

/** Without vise's own files and the probes' cases, which both sides take from the working tree. There must be a change. */
export function programChanges(
  { prefix }: Project,
  changes: readonly FileChange[],
  commit: string,
  { calls, probe }: Manifest,
): FileChange[] {
  const others = changes.filter(({ path }) => !isOwnState(fromTop(prefix, path)));
  if (others.length === 0) {
    const remedy = "if the work is committed, name the commit before it with --since REF";
    throw new Refusal(UNCHANGED, { kind: "usage", cause: `nothing has changed since ${commit.slice(0, 7)}`, remedy });
  }
  const cases = [
    ...calls.map((spec) => spec.calls),
    ...probe.flatMap(({ each, each_line, stdin }) => [each, each_line, stdin]),
  ];
  const isCase = picomatch(
    cases.flatMap((pattern) => (pattern ? canonical(pattern) : [])),
    { dot: true },
  );
  return others.filter(({ path }) => !isCase(fromTop(prefix, path)));
}
