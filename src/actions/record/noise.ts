import type { BytesOf } from "../../diff/edits.js";
import type { Failure } from "../../model/failure.js";
import { differences } from "../../model/observation.js";
import type { Run } from "../../model/run.js";
import type { Probe } from "../../run/probe.js";
import type { Results } from "../../run/results.js";
import type { Noise } from "../../scrub/rules.js";
import { formatNoise, type Sample, suggestNoise } from "../../scrub/suggest-rules.js";
import { sortedEntries } from "../../text/order.js";
import { append } from "../../util/lists.js";
import { flakeOf } from "../../verdict/flake-rule.js";

const MOST_DIAGNOSED = 50;
const GIVE_RULES = "give the probe the rules shown with its diff, which make the passes agree, then record again";

/** For probes whose passes differed, faults that name the built-in rules which make them agree. */
export function explainNoise({ probes, runs, faults }: Results, bytesOf: BytesOf): [string, Failure][] {
  // The cases of one definition must get one set of rules.
  const noisy = new Map<Noise, { probe: Probe; pair: readonly Run[]; flake: Failure }[]>();
  for (const probe of probes.values()) {
    const pair = runs.get(probe.id) ?? [];
    const flake = flakeOf(pair);
    if (flake && probe.noise && !probe.pin && !faults.has(probe.id)) append(noisy, probe.noise, { probe, pair, flake });
  }
  return [...noisy].slice(0, MOST_DIAGNOSED).flatMap(([noise, cases]) => {
    const pairs = cases.map(({ pair }) => pair);
    const canSort = pairs.every(([first]) => first?.seen?.stdout);
    const added = rulesFor(pairs, bytesOf, canSort);
    if (!added) return [];
    const rules = formatNoise(noise, added, cases[0]?.probe.source ? "js" : "toml");
    return cases.map(({ probe, flake }): [string, Failure] => [probe.id, { ...flake, remedy: GIVE_RULES, rules }]);
  });
}

/** The smallest set of built-in rules under which each pair of runs agrees, if there is one. */
export function rulesFor(pairs: readonly (readonly Run[])[], bytesOf: BytesOf, canSort: boolean): Noise | undefined {
  const samples: [Sample, Sample][] = [];
  for (const [first, second] of pairs) {
    if (!first?.seen || !second?.seen) return undefined;
    // No rule changes an exit code or a kind, and none can be tried on output that was not kept.
    const curable = differences(first.seen, second.seen).every((part) => {
      if (part.channel === "exit") return false;
      const { before, after } = part;
      // A file that only one run has may be in the other under another name.
      return before && after ? before.form === after.form && !before.large && !after.large : part.channel === "files";
    });
    if (!curable) return undefined;
    samples.push([sampleOf(first, bytesOf), sampleOf(second, bytesOf)]);
  }
  return suggestNoise(samples, { canSort });
}

function sampleOf({ seen, own = { root: "", tmp: [] } }: Run, bytesOf: BytesOf): Sample {
  const files = sortedEntries(seen?.files ?? []);
  const parts = [
    ["value", seen?.value],
    ...files.map(([, content]) => ["file", content] as const),
    ["stdout", seen?.stdout],
    ["stderr", seen?.stderr],
  ] as const;
  const outputs = parts.flatMap(([kind, content]) => {
    const bytes = content && !content.large ? bytesOf(content.hash) : undefined;
    return bytes ? [{ kind, bytes }] : [];
  });
  const tree = [...(seen?.tree ?? [])].map(([name, { form, hash, large }]) => ({
    name,
    form,
    bytes: (!large && bytesOf(hash)) || Buffer.from(hash),
  }));
  return { own, outputs, tree };
}
