import type { Conditions } from "../model/baseline.js";
import { forOperator, Refusal } from "../model/failure.js";
import { canonical, MANIFEST, PROPOSALS } from "../model/paths.js";
import { sorted } from "../text/order.js";
import { TomlDocument } from "./document.js";
import type { KeyPath } from "./key-lines.js";
import { specFilesOf } from "./pin.js";
import { setupHash, vitestHash } from "./run-hash.js";
import {
  type CallsSpec,
  isCallsSpec,
  isCommandSpec,
  type ManifestData,
  manifestSchema,
  type ProbeSpec,
  proposalsSchema,
  type ServiceSpec,
} from "./schema.js";

export interface Manifest extends ManifestData {
  document: TomlDocument;
}

const PROBE_LIMIT = 100_000;

export function readManifest(root: string): Manifest | undefined {
  const document = TomlDocument.read(root, MANIFEST);
  return document && parseManifest(document);
}

export function requireManifest(root: string): Manifest {
  const manifest = readManifest(root);
  if (manifest) return manifest;
  throw missingManifest(root);
}

export function missingManifest(root: string): Refusal {
  const remedy = "ask the operator to run `vise init`; if it was deleted, restore it from git instead";
  return new Refusal("manifest", forOperator(`there is no ${MANIFEST} in ${root}`, remedy));
}

export function parseManifest(document: TomlDocument): Manifest {
  const { probe: specs, ...rest } = document.validate(manifestSchema);
  const manifest = { ...rest, probe: specs.filter(isCommandSpec), calls: specs.filter(isCallsSpec), document };
  refuseTooManyProbes(specs.length);
  refuseSharedIds(document, { probe: specs, metric: manifest.metric });
  refuseSharedIds(document, { service: manifest.service });
  refuseArtifactsAsInputs(document, specs);
  specs.forEach((probe, index) => {
    const flaw = isCommandSpec(probe) && flawOf(probe, manifest.service);
    if (flaw) throw document.errorAt(["probe", index, flaw.key], `probe "${probe.id}" ${flaw.cause}`, flaw.remedy);
  });
  manifest.metric.forEach((metric, index) => {
    if (metric.enforce === "none" || metric.version_cmd.trim() !== "") return;
    const remedy = "add a version_cmd that prints the measuring tool's version";
    throw document.errorAt(
      ["metric", index, "enforce"],
      `metric "${metric.id}" is enforced without version_cmd`,
      remedy,
    );
  });
  return manifest;
}

/** The agent's draft probes. They are validated like real ones, and never run. */
export function readProposals(root: string): (ProbeSpec | CallsSpec)[] {
  const document = TomlDocument.read(root, PROPOSALS);
  if (!document) return [];
  const { probe } = document.validate(proposalsSchema);
  refuseSharedIds(document, { probe });
  refuseArtifactsAsInputs(document, probe);
  return probe;
}

/** What is wrong with a probe whose keys are each valid by themselves. */
export function flawOf(
  { service, expect, files, each, each_line, env, matrix = {} }: ProbeSpec,
  services: readonly ServiceSpec[],
): { key: string; cause: string; remedy: string } | undefined {
  if (service !== undefined && !services.some(({ id }) => id === service)) {
    return { key: "service", cause: `needs the unknown service "${service}"`, remedy: "declare it as a [[service]]" };
  }
  if (each_line !== undefined && each !== undefined) {
    return { key: "each_line", cause: "has both each and each_line", remedy: "keep one, or make two probes" };
  }
  if (each_line !== undefined && "VISE_LINE" in { ...env, ...matrix }) {
    return { key: "each_line", cause: "sets VISE_LINE, which holds its line", remedy: "rename that variable" };
  }
  const doubled = Object.keys(matrix).find((name) => Object.hasOwn(env, name));
  if (doubled !== undefined) {
    return { key: "matrix", cause: `sets ${doubled} in both env and matrix`, remedy: "remove it from one of them" };
  }
  const sides = [files, Object.keys(expect?.files ?? {})].map((paths) => new Set(paths.map(canonical)));
  const lone = expect && sides.flatMap((paths) => [...paths]).find((path) => !sides.every((paths) => paths.has(path)));
  if (lone === undefined) return undefined;
  return {
    key: "expect",
    cause: `has ${lone} in only one of files and expect.files`,
    remedy: "give each artifact a spec",
  };
}

export function conditionsOf({ stubs, env, setup, vitest, values }: Manifest): Conditions {
  return {
    stubs,
    pass: sorted(new Set(env.pass)),
    setupHash: setup && setupHash(setup),
    vitestHash: vitest && vitestHash(vitest),
    serializers: values.serializers && canonical(values.serializers),
  };
}

export function artifactsOf(probes: readonly ProbeSpec[]): Set<string> {
  return new Set(probes.flatMap(({ files }) => files.map(canonical)));
}

export function refuseTooManyProbes(count: number): void {
  if (count <= PROBE_LIMIT) return;
  const cause = `${MANIFEST} declares more than the limit of 100,000 probes`;
  throw new Refusal(
    "manifest",
    forOperator(cause, "narrow its globs, lines, matrices and calls, or split it into several projects"),
  );
}

function refuseSharedIds(document: TomlDocument, tables: Record<string, readonly { id: string }[]>): void {
  const places = new Map<string, KeyPath>();
  for (const [table, entries] of Object.entries(tables)) {
    entries.forEach(({ id }, index) => {
      const [earlier, place] = [places.get(id), [table, index, "id"]];
      if (earlier) {
        const problem = `duplicate id "${id}", already used at ${document.name}:${document.lineOf(earlier)}`;
        throw document.errorAt(place, problem, "rename one of them");
      }
      places.set(id, place);
    });
  }
}

/** An artifact is deleted before each run, which must never happen to an input. */
function refuseArtifactsAsInputs(document: TomlDocument, probes: readonly (ProbeSpec | CallsSpec)[]): void {
  const artifacts = artifactsOf(probes.filter(isCommandSpec));
  probes.forEach((spec, index) => {
    const others = isCallsSpec(spec) ? [spec.calls] : [spec.stdin, spec.each, spec.each_line, ...specFilesOf(spec)];
    const input = [...spec.deps, ...others].find((path) => path !== undefined && artifacts.has(canonical(path)));
    if (input === undefined) return;
    const remedy = "keep it as an input or in files, not both";
    throw document.errorAt(["probe", index, "deps"], `"${input}" is both an input and an artifact`, remedy);
  });
}
