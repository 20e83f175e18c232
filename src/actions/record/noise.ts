import type { BytesOf } from "../../diff/edits.js";
import type { CommandProbe } from "../../manifest/expand.js";
import { differences } from "../../model/observation.js";
import type { Run } from "../../model/run.js";
import type { Noise } from "../../scrub/rules.js";
import { formatNoise, type Sample, suggestNoise } from "../../scrub/suggest-rules.js";
import { sortedEntries } from "../../text/order.js";
import { flakeOf } from "../../verdict/runs.js";
import type { Passes } from "../passes.js";
import type { SuitePasses } from "../suite-passes.js";

/** Probes that share one definition, and so one set of rules. */
interface Family {
  ids: string[];
  noise: Noise;
  kind: "manifest" | "command" | "value";
}

const MOST_DIAGNOSED = 50;

export function familiesOf(commands: readonly CommandProbe[], suite: SuitePasses): Family[] {
  const families = new Map<Noise, Family>();
  for (const { id, spec, source, pin } of commands) {
    const family = families.get(spec) ?? { ids: [], noise: spec, kind: source ? "command" : "manifest" };
    if (!pin) family.ids.push(id);
    families.set(spec, family);
  }
  return [
    ...families.values(),
    ...[...suite.noise].map(([id, noise]): Family => ({ ids: [id], noise, kind: "value" })),
  ];
}

/** For probes whose passes differed, finds the built-in rules that make them agree. Returns the ids that it explained. */
export function diagnoseNoise(passes: Passes, families: Iterable<Family>): Set<string> {
  const explained = new Set<string>();
  let tried = 0;
  for (const { ids, noise, kind } of families) {
    const noisy = ids.flatMap((id) => {
      const runs = passes.runs.get(id) ?? [];
      const result = flakeOf(runs);
      return result && !passes.faults.has(id) ? [{ id, runs, result }] : [];
    });
    if (noisy.length === 0 || tried++ >= MOST_DIAGNOSED) continue;
    const added = rulesFor(
      noisy.map(({ runs }) => runs),
      passes.session.bytesOf,
      kind !== "value",
    );
    if (!added) continue;
    const rules = formatNoise(noise, added, kind === "manifest" ? "toml" : "js");
    for (const { id, result } of noisy) {
      passes.faults.set(id, {
        ...result,
        remedy: "give the probe the rules shown with its diff, which make the passes agree, then record again",
        rules,
      });
      explained.add(id);
    }
  }
  return explained;
}

/** The smallest set of built-in rules under which each pair of runs agrees, if there is one. */
export function rulesFor(pairs: readonly (readonly Run[])[], bytesOf: BytesOf, canSort: boolean): Noise | undefined {
  const samples: [Sample, Sample][] = [];
  for (const [first, second] of pairs) {
    if (!first?.seen || !second?.seen) return undefined;
    // No rule changes an exit code, a name or a kind, and none can be tried on output that was not kept.
    const curable = differences(first.seen, second.seen).every(
      (part) =>
        part.channel !== "exit" &&
        part.before &&
        part.after &&
        part.before.form === part.after.form &&
        !part.before.large &&
        !part.after.large,
    );
    if (!curable) return undefined;
    samples.push([sampleOf(first, bytesOf), sampleOf(second, bytesOf)]);
  }
  return suggestNoise(samples, { canSort });
}

function sampleOf({ seen, own = { root: "", tmp: [] } }: Run, bytesOf: BytesOf): Sample {
  const files = [...sortedEntries(seen?.files ?? []), ...sortedEntries(seen?.tree ?? [])];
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
  return { own, outputs };
}
