import {
  type Baseline,
  type Fingerprint,
  type FrozenMetric,
  type FrozenProbe,
  withoutOrigin,
} from "../model/baseline.js";
import { type Content, isCallResult } from "../model/observation.js";
import { type Json, orderedJson, sortedMap, withoutEmpty } from "../text/json.js";
import { hashOf } from "../util/hash.js";
import { callListsOf } from "./call-lists.js";

/** The same baseline always gives the same bytes. */
export function formatLockfile(baseline: Baseline): string {
  const { fingerprint, metrics, protected: guarded } = baseline;
  const probes = [...baseline.probes].filter(([, { observation }]) => !isCallResult(observation.value));
  const lockfile = withoutEmpty({
    v: 1,
    fingerprint: fingerprintEntry(fingerprint),
    probes: sortedMap(probes.map(([id, probe]) => [id, probeEntry(probe)])),
    calls: sortedMap([...callListsOf(baseline)].map(([id, { hash }]) => [id, hash])),
    metrics: sortedMap([...metrics].map(([id, metric]) => [id, metricEntry(metric)])),
    protected: sortedMap(guarded),
  });
  return `${orderedJson(lockfile, "  ")}\n`;
}

/** Names a baseline by what it freezes and not by when, so a commit may come between a preview and its acceptance. */
export function candidateDigest(baseline: Baseline): string {
  const probes = new Map([...baseline.probes].map(([id, probe]) => [id, withoutOrigin(probe)]));
  return hashOf(formatLockfile({ ...baseline, probes }));
}

function fingerprintEntry({ os, arch, stubs, env, pass, setupHash, vitestHash, serializers }: Fingerprint): Json {
  const { tz, lang, seed, network } = stubs;
  return withoutEmpty({
    os,
    arch,
    stubs: withoutEmpty({ tz, lang, seed, network }),
    env: sortedMap(env),
    pass,
    setup: setupHash,
    vitest: vitestHash,
    serializers,
  });
}

function probeEntry({ runHash, rules, source, deps, pin, recordedCommit, observation }: FrozenProbe): Json {
  const { exit, stdout, stderr, value, files, tree } = observation;
  return withoutEmpty({
    run_hash: runHash,
    rules: rules > 1 && rules,
    file: source?.file,
    project: source?.project,
    case: source?.case,
    code: source?.code,
    deps: sortedMap(deps),
    recorded_commit: recordedCommit,
    pin: pin && withoutEmpty({ specs: sortedMap(pin.specs) }).set("accepted", pin.accepted ?? false),
    exit,
    stdout: stdout?.hash,
    stdout_large: stdout?.large,
    stderr: stderr?.hash,
    stderr_large: stderr?.large,
    files: column(files, "hash"),
    files_large: column(files, "large"),
    value: value?.hash,
    value_form: value?.form,
    value_large: value?.large,
    tree: column(tree, "hash"),
    tree_form: column(tree, "form"),
    tree_large: column(tree, "large"),
  });
}

/** One field of each content, by path, for those that have it. */
function column(contents: ReadonlyMap<string, Content> | undefined, field: "hash" | "large" | "form"): Json {
  return sortedMap(
    [...(contents ?? [])].flatMap(([path, { [field]: value }]) => (value ? [[path, value] as const] : [])),
  );
}

function metricEntry({ runHash, value, toolVersion }: FrozenMetric): Json {
  return withoutEmpty({ run_hash: runHash, value, tool_version: toolVersion });
}
