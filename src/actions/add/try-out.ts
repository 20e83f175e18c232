import { expandProbes } from "../../manifest/expand.js";
import type { ProbeSpec } from "../../manifest/schema.js";
import { contentsOf } from "../../model/observation.js";
import type { Run } from "../../model/run.js";
import type { Session } from "../../run/session.js";
import { rootFolder, withoutFolders } from "../../scrub/built-ins.js";
import type { Noise } from "../../scrub/rules.js";
import { conclude, type Judgment } from "../../verdict/judgment.js";
import { flakeOf, judgePasses, type Result } from "../../verdict/runs.js";
import { Passes } from "../passes.js";
import { rulesFor } from "../record/noise.js";

type TryOut = { noise: Noise; exits: number[]; refused?: undefined } | { refused: Judgment };

const NO_CURE = "no built-in rule cures that: make it steady, or write the probe by hand with a pattern or json rule";

/** Runs a probe twice as recording would, and finds the rules that it needs. */
export async function tryOut(session: Session, spec: ProbeSpec): Promise<TryOut> {
  const passes = new Passes(session);
  await passes.setUp();
  const probes = [...expandProbes(session.project.root, { probe: [spec], service: [] }).values()];
  passes.addFaults(probes.map(({ id, problem }) => [id, problem]));
  for (const stage of ["pass 1", "pass 2"]) {
    if (passes.faults.size > 0) break;
    await passes.runProbes(stage, probes);
    await passes.inspectTree();
    passes.addFaults([...passes.runs].map(([id, runs]) => [id, runs.at(-1)?.failure]));
  }

  const pairs = [...passes.runs.values()];
  const noise = passes.faults.size === 0 && rulesFor(pairs, session.bytesOf, true);
  if (!noise) {
    const results = probes.map(({ id }) => [id, resultOf(passes.runs.get(id) ?? [], session)] as const);
    return { refused: conclude(new Map(results), passes.faults) };
  }
  const runs = pairs.flat();
  // Both runs print the same root, so only another clone would reveal that it is noise.
  const root = runs.some((run) => printsRoot(run, session)) ? (["root"] as const) : [];
  const exits = [...new Set(runs.flatMap(({ seen }) => seen?.exit ?? []))].sort((a, b) => a - b);
  return { noise: { ...noise, scrub: [...new Set([...root, ...noise.scrub])] }, exits };
}

function resultOf(runs: readonly Run[], { bytesOf }: Session): Result {
  const flake = flakeOf(runs);
  if (!flake) return judgePasses(runs);
  return { ...flake, remedy: rulesFor([runs], bytesOf, true) ? "built-in rules would cure this case" : NO_CURE };
}

function printsRoot({ seen, own }: Run, { bytesOf }: Session): boolean {
  if (!seen || !own) return false;
  return contentsOf(seen).some(({ hash }) => {
    const text = bytesOf(hash)?.toString("latin1") ?? "";
    return withoutFolders(text, rootFolder(own)) !== text;
  });
}
