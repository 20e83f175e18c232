import { expandProbes } from "../../manifest/expand.js";
import type { ProbeSpec } from "../../manifest/schema.js";
import { contentsOf } from "../../model/observation.js";
import type { Run } from "../../model/run.js";
import { commandKind } from "../../probes/command/kind.js";
import { run } from "../../run/engine.js";
import type { Pass } from "../../run/plan.js";
import { extend, type Results } from "../../run/results.js";
import type { Session } from "../../run/session.js";
import { rootFolder, withoutFolders } from "../../scrub/built-ins.js";
import type { ByteText } from "../../scrub/byte-text.js";
import type { BuiltIn, Noise, OwnValues } from "../../scrub/rules.js";
import { hasStackPositions } from "../../scrub/stack-traces.js";
import { flakeOf, judgePasses, type Result } from "../../verdict/flake-rule.js";
import { conclude, type Judgment } from "../../verdict/judgment.js";
import { leakOf } from "../record/leaks.js";
import { rulesFor } from "../record/noise.js";

type TryOut = { noise: Noise; exits: number[]; refused?: undefined } | { refused: Judgment };

const NO_CURE = "no built-in rule cures that: make it steady, or write the probe by hand with a pattern or json rule";

type Occurs = (text: ByteText, own: OwnValues) => boolean;

/** Noise that two runs print alike. Only another clone, or an edit above a line, would reveal it. */
const STEADY_NOISE: readonly { rule: BuiltIn; occursIn: Occurs }[] = [
  { rule: "root", occursIn: (text, own) => withoutFolders(text, rootFolder(own)) !== text },
  { rule: "stack", occursIn: hasStackPositions },
];

/** Runs a probe twice as recording would, and finds the rules that it needs. */
export async function tryOut(session: Session, spec: ProbeSpec): Promise<TryOut> {
  const draftKind = {
    ...commandKind,
    declare: () => expandProbes(session.project.root, { probe: [spec], service: [] }, new Map()).values(),
  };
  const pick: Pass["pick"] = (probes, results) => (faultsOf(results).size > 0 ? [] : probes);
  const results = await run(
    { ...session, kinds: [draftKind] },
    {
      purpose: "record",
      recorded: new Map(),
      passes: [
        { stage: "pass 1", pick },
        { stage: "pass 2", pick },
      ],
    },
  );

  const leaks = [...results.runs].map(([id, [first]]) => [id, first?.seen && leakOf(first.seen, session)] as const);
  const faults = faultsOf(extend(results, { faults: leaks }));
  const pairs = [...results.runs.values()];
  const noise = faults.size === 0 && rulesFor(pairs, session.bytesOf, true);
  if (!noise) {
    const judged = [...results.probes.keys()].map((id) => [id, resultOf(results.runs.get(id) ?? [], session)] as const);
    return { refused: session.secrets.masked(conclude(new Map(judged), faults)) };
  }
  const runs = pairs.flat();
  const unseen = STEADY_NOISE.filter(({ occursIn }) => runs.some((each) => prints(each, occursIn, session)));
  const exits = [...new Set(runs.flatMap(({ seen }) => seen?.exit ?? []))].sort((a, b) => a - b);
  return { noise: { ...noise, scrub: [...new Set([...unseen.map(({ rule }) => rule), ...noise.scrub])] }, exits };
}

function faultsOf(results: Results): Results["faults"] {
  return extend(results, { faults: [...results.runs].map(([id, runs]) => [id, runs.at(-1)?.failure]) }).faults;
}

function resultOf(runs: readonly Run[], { bytesOf }: Session): Result {
  const flake = flakeOf(runs);
  if (!flake) return judgePasses(runs);
  return { ...flake, remedy: rulesFor([runs], bytesOf, true) ? "built-in rules would cure this case" : NO_CURE };
}

function prints({ seen, own }: Run, occursIn: Occurs, { bytesOf }: Session): boolean {
  if (!seen || !own) return false;
  return contentsOf(seen).some(({ hash }) => occursIn(bytesOf(hash)?.toString("latin1") ?? "", own));
}
