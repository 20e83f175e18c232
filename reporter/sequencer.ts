import type { BaseSequencer, TestProject, TestSpecification, Vitest } from "vitest/node";
import { MANIFEST } from "../src/model/paths.js";

/** Reporters are told of every file, also of those that the sequencer then leaves to other shards. */
export const inOtherShards = new WeakSet<TestSpecification>();

export function isManifest({ moduleId }: Pick<TestSpecification, "moduleId">): boolean {
  return moduleId.endsWith(`/${MANIFEST}`);
}

/** The tree guard can only tell what probes wrote if no ordinary test runs beside them. */
export function runLast(vitest: Vitest, { config }: TestProject, others: readonly TestProject[]): void {
  // Vitest runs the files of one-worker projects after every numbered group, so then this one must queue with them.
  const queues = others.some(({ config }) => config.isolate && config.maxWorkers === 1 && !config.sequence.groupOrder);
  const groupOrder = queues ? 0 : 1 + Math.max(0, ...others.map(({ config }) => config.sequence.groupOrder));
  Object.assign(config, { isolate: true, maxWorkers: 1, sequence: { ...config.sequence, groupOrder } });

  const { sequence } = vitest.config;
  sequence.sequencer = class extends (sequence.sequencer as typeof BaseSequencer) {
    override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
      const sorted = await super.sort(files);
      return [...sorted.filter((file) => !isManifest(file)), ...sorted.filter(isManifest)];
    }

    /** Vitest deals out whole files. Every shard gets this one, and takes its own slice of the probes. */
    override async shard(files: TestSpecification[]): Promise<TestSpecification[]> {
      const own = new Set([
        ...(await super.shard(files.filter((file) => !isManifest(file)))),
        ...files.filter(isManifest),
      ]);
      for (const file of files) if (!own.has(file)) inOtherShards.add(file);
      return [...own];
    }
  };
}
