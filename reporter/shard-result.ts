import { writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Vitest } from "vitest/node";
import type { GateRun } from "../src/actions/gate-run.js";
import { treeDigest } from "../src/git/tree-digest.js";
import type { Failure } from "../src/model/failure.js";
import { sidesOf } from "../src/model/failure.js";
import { contentsOf } from "../src/model/observation.js";
import { isAmong, LOCAL_STATE } from "../src/model/paths.js";
import type { Run } from "../src/model/run.js";
import { VITEST } from "../src/probes/vitest/suite-results.js";
import { MOST_DIFFS } from "../src/reply/outcome.js";
import type { Probe } from "../src/run/probe.js";
import { hexOf } from "../src/util/hash.js";
import { type Provenance, type Shard, shardsFault } from "../src/verdict/shards.js";

/** What a shard found. It travels to the merge in the shard report, as the meta of vise.toml's test file. */
interface ShardResult extends Shard {
  /** Those of the test files. The merger declares those of vise.toml itself. */
  probes: Probe[];
  runs: [string, Run][];
  faults: [string, Failure][];
  toolChanges?: string[];
  /** By hash and in base64: what the first mismatches printed, for their diffs. */
  bytes: [string, string][];
}

export async function provenanceOf({ config }: Vitest, { session, lockHash = "" }: GateRun): Promise<Provenance> {
  const { project, guard } = session;
  const outputs = typeof config.outputFile === "object" ? Object.values(config.outputFile) : [config.outputFile];
  const reports = [".vitest-reports", ".vitest", config.mergeReports, ...outputs].flatMap((path) =>
    path ? [resolve(config.root, path)] : [],
  );
  const exempt = [...reports, ...[...LOCAL_STATE, ...guard.artifacts].map((path) => join(project.root, path))];
  return { lock: lockHash, tree: await treeDigest(project, (path) => isAmong(path, exempt)) };
}

export function writeShardResult(gateRun: GateRun, shard: Shard): string {
  const { results, session } = gateRun;
  const mismatches = [...gateRun.judge().failures.values()].flatMap((failure) => sidesOf(failure)?.got ?? []);
  const shardResult: ShardResult = {
    ...shard,
    probes: [...results.probes.values()].filter(({ source }) => source).map(forJudging),
    runs: [...results.runs].flatMap(([id, runs]) =>
      runs.map((run): [string, Run] => [id, session.secrets.masked(run)]),
    ),
    faults: session.secrets.masked([...results.faults]),
    toolChanges: [...gateRun.toolChanges],
    bytes: mismatches
      .slice(0, MOST_DIFFS)
      .flatMap(contentsOf)
      .flatMap(({ hash }): [string, string][] => {
        const bytes = session.bytesOf(hash);
        return bytes ? [[hash, bytes.toString("base64")]] : [];
      }),
  };
  return JSON.stringify(shardResult, (_key, value) => (value instanceof Map ? { $map: [...value] } : value));
}

function forJudging({ id, kind, runHash, deps, source, pin }: Probe): Probe {
  return { id, kind, runHash, deps, source, pin: pin && { ...pin, bytes: new Map() } };
}

/** Takes the shards' results as the merger's own, unless they do not add up to this very tree. */
export function mergeShardResults(gateRun: GateRun, texts: readonly string[], merger: Provenance): void {
  const shardResults = texts.map(
    (text): ShardResult => JSON.parse(text, (_key, value) => (value?.$map ? new Map(value.$map) : value)),
  );
  const fault = shardsFault(shardResults, merger);
  gateRun.add({ faults: [["@shards", fault]] });
  for (const { probes, runs, faults, toolChanges = [], bytes } of fault ? [] : shardResults) {
    gateRun.add({ probes, runs, faults, searched: [VITEST] });
    for (const change of toolChanges) gateRun.toolChanges.add(change);
    for (const [hash, content] of bytes) {
      writeFileSync(join(gateRun.session.outputs.inbox, basename(hexOf(hash))), content, "base64");
    }
  }
}
