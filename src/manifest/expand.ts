import { oversizedCases } from "../baseline/size.js";
import type { Baseline, FrozenProbe, MetricDeclaration } from "../model/baseline.js";
import { forOperator, Refusal, repairable } from "../model/failure.js";
import { canonical, MANIFEST } from "../model/paths.js";
import { CURRENT_RULES, type RulesVersion } from "../model/rules.js";
import type { Fallible } from "../model/run.js";
import type { Probe } from "../run/probe.js";
import { messageOf } from "../util/files.js";
import {
  type CommandCase,
  caseName,
  caseProblem,
  caseVariables,
  combinationsOf,
  countCombinations,
  linesOf,
  RESTORE_INPUT,
} from "./cases.js";
import { Inputs } from "./inputs.js";
import { artifactsOf, flawOf, type Manifest, refuseTooManyProbes } from "./manifest.js";
import { readPin } from "./pin.js";
import { metricHash, probeHash } from "./run-hash.js";
import type { MetricSpec, ProbeSpec, ServiceSpec } from "./schema.js";

export const COMMAND = "command";

/** The globs of rules 1 missed names with these characters. Restoring the input would be the wrong remedy. */
const ONCE_MISSED = /[\n\r\u2028\u2029\\\udc80-\udcff]/u;

/** One command to run: a [[probe]], or one case of it. */
export interface CommandProbe extends Probe, CommandCase {
  spec: ProbeSpec;
  rules: RulesVersion;
  service?: ServiceSpec | undefined;
}

export interface Metric extends MetricSpec, MetricDeclaration {}

/** What the baseline says of a probe that is being replayed. */
type Entry = Pick<FrozenProbe, "rules" | "deps">;

/** The manifest's probes by id, one for each case, with their inputs hashed. `recorded` is empty for a recording. */
export function expandProbes(
  root: string,
  { probe: specs, service }: Pick<Manifest, "probe" | "service">,
  recorded: Baseline["probes"],
): Map<string, CommandProbe> {
  const inputs = new Inputs(root, artifactsOf(specs));
  refuseTooManyProbes(specs.reduce((sum, spec) => sum + countCombinations(spec), 0));
  const definitions = specs.map((spec) => ({ spec, subjects: subjectsOf(spec, inputs, recorded) }));
  refuseTooManyProbes(
    definitions.reduce((sum, { spec, subjects }) => sum + (subjects.seen?.length ?? 0) * countCombinations(spec), 0),
  );
  const probes = definitions.flatMap(({ spec, subjects }) => expand(spec, subjects, service, inputs, recorded));
  return new Map(probes.map((probe) => [probe.id, probe]));
}

export function isCommand(probe: Probe): probe is CommandProbe {
  return probe.kind === COMMAND;
}

export function metricsOf(manifest: Manifest): Map<string, Metric> {
  return new Map(manifest.metric.map((spec) => [spec.id, { ...spec, runHash: metricHash(spec) }]));
}

function idOf({ id }: ProbeSpec, commandCase: CommandCase): string {
  const name = caseName(commandCase);
  return name === "" ? id : `${id}:${name}`;
}

/** A probe's files or lines, before its matrix multiplies them. A probe with neither is its own only subject. */
function subjectsOf(spec: ProbeSpec, inputs: Inputs, recorded: Baseline["probes"]): Fallible<CommandCase[]> {
  if (spec.each_line !== undefined) {
    const { seen, failure } = linesOf(spec.each_line, inputs);
    return failure ? { failure } : { seen: seen.map((caseLine) => ({ caseLine })) };
  }
  if (spec.each === undefined) return { seen: [{}] };
  const combinations = combinationsOf(spec);
  const isRecorded = (casePath: string): boolean =>
    combinations.some((each) => recorded.has(idOf(spec, { ...each, casePath })));
  const paths = inputs.cases(spec.each, isRecorded);
  if (paths.length === 0) return { failure: forOperator(`"${spec.each}" matches no file`, RESTORE_INPUT) };
  return { seen: paths.map((casePath) => ({ casePath })) };
}

function expand(
  spec: ProbeSpec,
  subjects: Fallible<CommandCase[]>,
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
  if (subjects.failure) return [{ ...declare(), problem: subjects.failure }];
  const combinations = combinationsOf(spec);
  const cases = subjects.seen.flatMap((subject) =>
    combinations.map((combination) => ({ ...subject, ...combination, id: idOf(spec, { ...subject, ...combination }) })),
  );
  const fresh = cases.filter(({ id }) => id !== spec.id && !recorded.has(id));
  const excess = fresh.length > 0 && oversizedCases(spec.id, fresh.length, [...declare().deps.keys()]);
  if (excess) throw new Refusal("manifest", excess);
  return cases.map((own) => {
    const { casePath, ...text } = own;
    const probe = { ...declare(recorded.get(own.id), casePath), ...own };
    // A case is frozen with its own line and values alone, so that another can come or go without drifting it.
    const variables = caseVariables(text);
    if (Object.keys(variables).length > 0) {
      probe.runHash = probeHash({ ...spec, env: { ...spec.env, ...variables } }, service);
    }
    const unfit = caseProblem(own);
    return unfit ? { ...probe, problem: unfit } : probe;
  });
}

export function dependencies(
  { deps, stdin }: Pick<ProbeSpec, "deps" | "stdin">,
  inputs: Inputs,
  entry: Entry | undefined,
  casePath?: string,
): Pick<CommandProbe, "deps" | "problem"> {
  const matching = (pattern: string): string[] => inputs.matching(pattern, entry?.deps);
  const own = casePath === undefined ? [] : [casePath];
  const patterns = stdin === undefined ? deps : [...deps, stdin];
  const isFile = (path: string): boolean => matching(path)[0] === canonical(path);
  const missing = patterns.find((path) => (path === stdin ? !isFile(path) : matching(path).length === 0));
  if (missing === undefined) {
    const paths = [...patterns.flatMap(matching), ...own];
    const missed = entry?.rules === 1 && paths.find((path) => !entry.deps.has(path) && ONCE_MISSED.test(path));
    if (!missed) return hashed(paths, inputs);
    const remedy = "ask the operator to record it again, with `vise record --preview`";
    return {
      ...hashed(paths, inputs),
      problem: forOperator(`an older vise did not freeze its input ${missed}`, remedy),
    };
  }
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
