import { misuse } from "../model/failure.js";
import { nearest } from "../text/suggest.js";
import type { ManifestData } from "./schema.js";

/** What may follow a name inside a longer id: a case, a suite or test or matcher, or a Vitest project. */
const JOINTS = /:| > | \[/g;

/** The ids that `--probe` names. Each name is an id, or what several begin with: an `each` probe, a test file, a suite. */
export function selectIds(command: string, names: readonly string[], known: ReadonlySet<string>): Set<string> {
  const wanted = new Set(names);
  const selection = new Set([...known].filter((id) => namesOf(id).some((name) => wanted.has(name))));
  const matched = new Set([...selection].flatMap(namesOf));
  const unknown = names.find((name) => !matched.has(name));
  if (unknown === undefined) return selection;
  const guess = [...known].find((id) => id.endsWith(unknown)) ?? nearest(unknown, new Set([...known].flatMap(namesOf)));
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

/** Every name that covers an id, the longest first: "render:cases/a.md", then "render". */
export function namesOf(id: string): string[] {
  return [id, ...[...id.matchAll(JOINTS)].map(({ index }) => id.slice(0, index)).reverse()];
}
