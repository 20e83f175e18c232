import type { Declaration } from "../model/baseline.js";
import { misuse } from "../model/failure.js";
import { nearest } from "../text/suggest.js";
import type { ManifestData } from "./schema.js";

/** What tells the parts of an id from text that only looks like them. */
type Origin = Pick<Declaration, "source" | "deps">;

/** The ids that `--probe` names. Each name is an id, or a parent of several: an `each` probe, a test file, a suite. */
export function selectIds(
  command: string,
  names: readonly string[],
  probes: Iterable<readonly [string, Origin]>,
): Set<string> {
  const known = [...probes].map(([id, origin]) => ({ id, names: namesOf(id, origin) }));
  const valid = new Set(known.flatMap((probe) => probe.names));
  const unknown = names.find((name) => !valid.has(name));
  if (unknown === undefined) {
    const wanted = new Set(names);
    return new Set(known.filter((probe) => probe.names.some((name) => wanted.has(name))).map(({ id }) => id));
  }
  const guess = known.find(({ id }) => id.endsWith(unknown))?.id ?? nearest(unknown, valid);
  const remedy = guess === undefined ? "declare it in vise.toml first" : `the nearest id is "${guess}"`;
  throw misuse(command, `unknown probe "${unknown}"`, remedy);
}

/** Metrics run only after every probe has passed, so one cannot be picked. */
export function refuseMetrics(
  command: string,
  names: readonly string[],
  { metric }: Pick<ManifestData, "metric">,
): void {
  const named = metric.find(({ id }) => names.includes(id));
  if (named) throw misuse(command, `"${named.id}" is a metric, not a probe`, "`vise verify` measures every metric");
}

/**
 * Every name that selects a probe, the longest first. An id is `NAME:CASE` in vise.toml, and
 * `FILE > TITLE > TITLE [PROJECT]:CASE` in a test file, where any part may itself hold a colon or a bracket.
 */
export function namesOf(id: string, { source, deps }: Origin): string[] {
  if (!source) return [...new Set([id, id.replace(/:.*/s, "")])];
  // A case that is a file is one of its probe's inputs.
  const beforeInput = (text: string, joint: RegExp): string => {
    const joints = [...text.matchAll(joint)].filter(({ index }) => index >= source.file.length);
    return text.slice(0, joints.find(({ index, 0: { length } }) => deps.has(text.slice(index + length)))?.index);
  };
  const definition = source.case === undefined ? beforeInput(id, /:/g) : id.slice(0, -source.case.length - 1);
  const project = source.project === undefined ? "" : ` [${source.project}]`;
  const title = definition.slice(0, definition.length - project.length);
  const parent = beforeInput(title, / > /g);
  const suites = [...parent.matchAll(/ (?=> )/g)]
    .filter(({ index }) => index >= source.file.length)
    .map(({ index }) => parent.slice(0, index));
  return [...new Set([id, definition, title, parent, ...suites.reverse()])];
}
