import { oversizedCases } from "../baseline/size.js";
import type { Baseline, FrozenProbe, MetricDeclaration } from "../model/baseline.js";
import { forOperator, Refusal, repairable } from "../model/failure.js";
import { canonical, MANIFEST } from "../model/paths.js";
import { CURRENT_RULES, type RulesVersion } from "../model/rules.js";
import type { Probe } from "../run/probe-kind.js";
import { isUtf8Name } from "../util/file-names.js";
import { messageOf } from "../util/files.js";
import { Inputs } from "./inputs.js";
import { artifactsOf, flawOf, type Manifest, refuseTooManyProbes } from "./manifest.js";
import { readPin } from "./pin.js";
import { metricHash, probeHash } from "./run-hash.js";
import type { MetricSpec, ProbeSpec, ServiceSpec } from "./schema.js";

export const COMMAND = "command";

/** One command to run: a [[probe]], or one case of it. */
export interface CommandProbe extends Probe {
  spec: ProbeSpec;
  rules: RulesVersion;
  casePath?: string;
  service?: ServiceSpec | undefined;
}

export interface Metric extends MetricSpec, MetricDeclaration {}

/** What the baseline says of a probe that is being replayed. */
type Entry = Pick<FrozenProbe, "rules" | "deps">;

const RESTORE_INPUT = `restore it, or ask the operator to correct the path in ${MANIFEST}`;
const UNNAMEABLE_CASE = forOperator(
  "its file's name is not UTF-8, so VISE_CASE cannot hold it",
  "rename the file, or narrow the glob of each",
);

/** The manifest's probes by id, one for each case, with their inputs hashed. `recorded` is empty for a recording. */
export function expandProbes(
  root: string,
  { probe: specs, service }: Pick<Manifest, "probe" | "service">,
  recorded: Baseline["probes"],
): Map<string, CommandProbe> {
  const inputs = new Inputs(root, artifactsOf(specs));
  refuseTooManyProbes(specs.reduce((sum, spec) => sum + (casesOf(spec, inputs, recorded)?.length ?? 1), 0));
  return new Map(specs.flatMap((spec) => expand(spec, service, inputs, recorded)).map((probe) => [probe.id, probe]));
}

export function isCommand(probe: Probe): probe is CommandProbe {
  return probe.kind === COMMAND;
}

export function metricsOf(manifest: Manifest): Map<string, Metric> {
  return new Map(manifest.metric.map((spec) => [spec.id, { ...spec, runHash: metricHash(spec) }]));
}

function casesOf({ id, each }: ProbeSpec, inputs: Inputs, recorded: Baseline["probes"]): string[] | undefined {
  return each === undefined ? undefined : inputs.cases(each, (path) => recorded.get(`${id}:${path}`)?.rules);
}

function expand(
  spec: ProbeSpec,
  services: readonly ServiceSpec[],
  inputs: Inputs,
  recorded: Baseline["probes"],
): CommandProbe[] {
  const service = services.find(({ id }) => id === spec.service);
  const pin = spec.expect && readPin(inputs.root, spec.expect);
  // A test file's probes are checked here. Those of the manifest were when it was read.
  const flaw = flawOf(spec, services);
  const problem = flaw ? forOperator(`it ${flaw.cause}`, flaw.remedy) : pin?.failure;
  const runHash = probeHash(spec, service);
  const declare = (entry?: Entry, casePath?: string): CommandProbe => ({
    id: spec.id,
    kind: COMMAND,
    spec,
    rules: entry?.rules ?? CURRENT_RULES,
    noise: spec,
    service,
    pin: pin?.seen,
    runHash,
    ...dependencies(spec, inputs, entry, casePath),
    ...(problem && { problem }),
  });
  const cases = casesOf(spec, inputs, recorded);
  if (!cases) return [declare(recorded.get(spec.id))];
  if (cases.length === 0) {
    return [{ ...declare(), problem: forOperator(`"${spec.each}" matches no file`, RESTORE_INPUT) }];
  }
  const fresh = cases.filter((path) => !recorded.has(`${spec.id}:${path}`));
  const excess = fresh.length > 0 && oversizedCases(spec.id, fresh.length, [...declare().deps.keys()]);
  if (excess) throw new Refusal("manifest", excess);
  return cases.map((casePath) => {
    const id = `${spec.id}:${casePath}`;
    const probe = { ...declare(recorded.get(id), casePath), id, casePath };
    return isUtf8Name(casePath) ? probe : { ...probe, problem: UNNAMEABLE_CASE };
  });
}

export function dependencies(
  { deps, stdin }: Pick<ProbeSpec, "deps" | "stdin">,
  inputs: Inputs,
  entry: Entry | undefined,
  casePath?: string,
): Pick<CommandProbe, "deps" | "problem"> {
  const matching = (pattern: string): string[] => inputs.matching(pattern, entry?.rules, entry?.deps);
  const own = casePath === undefined ? [] : [casePath];
  const patterns = stdin === undefined ? deps : [...deps, stdin];
  const isFile = (path: string): boolean => matching(path)[0] === canonical(path);
  const missing = patterns.find((path) => (path === stdin ? !isFile(path) : matching(path).length === 0));
  if (missing === undefined) return hashed([...patterns.flatMap(matching), ...own], inputs);
  if (missing === stdin && matching(missing).length > 0) {
    return {
      ...hashed(own, inputs),
      problem: forOperator(`stdin "${stdin}" is not a single file`, `correct it in ${MANIFEST}`),
    };
  }
  return { ...hashed(own, inputs), problem: repairable(`its input "${missing}" matches no file`, RESTORE_INPUT) };
}

function hashed(paths: string[], inputs: Inputs): Pick<CommandProbe, "deps" | "problem"> {
  const deps = new Map<string, string>();
  try {
    for (const path of paths) deps.set(path, inputs.hashOf(path));
    return { deps };
  } catch (error) {
    return { deps, problem: repairable(`an input cannot be read: ${messageOf(error)}`, "make it readable") };
  }
}
