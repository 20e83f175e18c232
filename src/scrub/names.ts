import { sortedEntries } from "../text/order.js";
import { hashOf } from "../util/hash.js";
import { append } from "../util/lists.js";

interface Named {
  /** A path inside an observed folder. */
  name: string;
}

export interface NameScrubber<Entry> {
  /** The name after the rules. It numbers the UUIDs that it meets. */
  name(name: string): string;
  /** The same, but it numbers nothing: a UUID that has no number yet is blanked. */
  previewName(name: string): string;
  /** What tells an entry from another of the same name, previewed likewise. */
  previewContent(entry: Entry): string;
}

/**
 * Gives each entry its scrubbed name, in an order that owes nothing to the noise. Twins, whose names scrub alike, are
 * all kept: the second as "NAME (2)". Scrub each entry before taking the next, so that its UUIDs can order the twins.
 */
export function* withScrubbedNames<Entry extends Named>(
  entries: readonly Entry[],
  scrubber: NameScrubber<Entry>,
): Generator<[name: string, entry: Entry]> {
  const byName = new Map<string, Entry[]>();
  for (const entry of entries) append(byName, scrubber.previewName(entry.name), entry);
  const groups = sortedEntries(byName).map(([, group]) => group);
  const copies = new Map<string, number>();
  const named = (entry: Entry): [string, Entry] => {
    const scrubbed = scrubber.name(entry.name);
    let name = scrubbed;
    let copy = copies.get(scrubbed) ?? 1;
    while (copies.has(name)) name = `${scrubbed} (${++copy})`;
    copies.set(name, 1).set(scrubbed, copy);
    return [name, entry];
  };
  for (const entry of groups.filter((group) => group.length === 1).flat()) yield named(entry);
  for (const entry of byContent(groups.filter((group) => group.length > 1).flat(), scrubber)) yield named(entry);
}

/** Orders twins by what their folders hold, then by what they hold, so that the files of one folder stay together. */
function byContent<Entry extends Named>(twins: readonly Entry[], scrubber: NameScrubber<Entry>): Entry[] {
  const held = new Map<string, string[]>();
  for (const twin of twins) {
    const digest = digestOf([scrubber.previewName(twin.name), scrubber.previewContent(twin)]);
    for (const path of pathsDownTo(twin.name)) append(held, path, digest);
  }
  const digests = new Map([...held].map(([path, inside]) => [path, digestOf(inside.sort())]));
  const byKey = new Map<string, Entry[]>();
  for (const twin of twins) append(byKey, String(pathsDownTo(twin.name).map((path) => digests.get(path))), twin);
  return sortedEntries(byKey).flatMap(([, alike]) => alike);
}

function pathsDownTo(name: string): string[] {
  return name.split("/").map((_, depth, steps) => steps.slice(0, depth + 1).join("/"));
}

function digestOf(parts: readonly string[]): string {
  return hashOf(Buffer.from(JSON.stringify(parts)));
}
