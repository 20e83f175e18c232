import { join } from "node:path";
import type { Plugin } from "vitest/config";
import type { Vitest } from "vitest/node";
import { NO_PROBES_HERE } from "../matchers/task-notes.js";
import { baselineIfReadable } from "../src/baseline/load.js";
import { findProject, insideOwnProbe } from "../src/git/project.js";
import { expandProbes } from "../src/manifest/expand.js";
import { type Manifest, readManifest, requireManifest } from "../src/manifest/manifest.js";
import { manifestSchema } from "../src/manifest/schema.js";
import { MANIFEST } from "../src/model/paths.js";
import { versionProblem } from "../src/probes/vitest/installation.js";
import { builtFile } from "../src/util/build-info.js";
import { watchBaseline } from "./baseline-watch.js";
import { excludeNestedWorktrees } from "./nested-worktrees.js";
import { runLast } from "./sequencer.js";
import { writesShardReport } from "./shard-reports.js";
import { injectProjects } from "./vitest-internals.js";

const added = new WeakMap<object, Promise<void>>();

/** Adds vise.toml's probes to Vitest's tests. Where there is no project, the run's verdict will say so. */
export async function adoptManifest(vitest: Vitest): Promise<"nested" | "done"> {
  const project = await findProject("gate", vitest.config.root).catch(() => undefined);
  if (project && insideOwnProbe(project.root)) return "nested";
  if (!project || versionProblem(vitest.version)) return "done";
  excludeNestedWorktrees(vitest, project);
  await addManifestProject(vitest, project.root);
  return "done";
}

/** Makes vise.toml a test file, in a project of its own that runs last. Both the plugin and the reporter ask. */
function addManifestProject(vitest: Vitest, root: string): Promise<void> {
  const adding = added.get(vitest.config) ?? add(vitest, root);
  added.set(vitest.config, adding);
  return adding;
}

async function add(vitest: Vitest, root: string): Promise<void> {
  if (vitest.config.watch) watchBaseline(vitest, root);
  const travels = writesShardReport(vitest) || vitest.config.shard || vitest.config.mergeReports;
  const count = probeCount(root);
  if (count === undefined || (count === 0 && !travels)) return;
  const others = [...vitest.projects];
  const [project] = await injectProjects(vitest, {
    extends: false as never,
    root,
    cacheDir: vitest.vite.config.cacheDir,
    plugins: [manifestAsTests(root, vitest.config.shard)],
    test: {
      name: others.some(({ name }) => name === "vise") ? MANIFEST : "vise",
      include: [MANIFEST],
      pool: "threads",
      includeTaskLocation: true,
      // Vitest 5 would reuse the tests while vise.toml is unchanged, but they also come from cases and calls files.
      ...{ fsModuleCache: false },
    },
  });
  if (!project) return;
  runLast(vitest, project, others);
  // Otherwise Vitest refuses more shards than files.
  if (vitest.config.shard) vitest.config.passWithNoTests = true;
  vitest.config.coverage.exclude?.push(MANIFEST, `**/${MANIFEST}`);
  if (vitest.config.watch) vitest.vite.watcher.add(join(root, MANIFEST));
}

/** A manifest that cannot be read adds no tests. The verdict says what is wrong with it. */
function probeCount(root: string): number | undefined {
  try {
    const manifest = readManifest(root);
    return manifest && manifest.probe.length + manifest.calls.length;
  } catch {
    return undefined;
  }
}

/** Each probe becomes a call on its own line, so that locations and stack frames need no source map. */
function manifestAsTests(root: string, { index, count } = { index: 1, count: 1 }): Plugin {
  return {
    name: "vise:manifest",
    enforce: "pre",
    async load(id) {
      if (id !== join(root, MANIFEST)) return undefined;
      const manifest = requireManifest(root);
      const lineOf = probeLines(manifest);
      const lines = manifest.document.text.split("\n").map(() => "");
      lines[0] = `import { probeTest } from ${JSON.stringify(builtFile("manifest-tests.js"))};`;
      for (const { calls } of manifest.calls) this.addWatchFile(join(root, calls));
      const slice = (await unitsOf(root, manifest)).flatMap((unit, at) => (at % count === index - 1 ? unit : []));
      if (slice.length === 0) lines[0] += `probeTest(${JSON.stringify(NO_PROBES_HERE)});`;
      for (const { id, spec } of slice) {
        lines[(lineOf.get(spec.id) ?? 1) - 1] += `probeTest(${labelOf(id)}, ${JSON.stringify(id)});`;
      }
      return lines.join("\n");
    },
  };
}

/** What shards share out. A file's calls stay together, since what one leaves behind can change another's result. */
async function unitsOf(root: string, manifest: Manifest): Promise<{ id: string; spec: { id: string } }[][]> {
  const recorded = baselineIfReadable(root)?.probes ?? new Map();
  // It brings a parser, which is slow to load.
  const reader = manifest.calls.length > 0 ? await import("../src/probes/calls/declare.js") : undefined;
  const files = new Set(reader?.declareCalls(root, manifest, recorded).map(({ file }) => file));
  return [
    ...[...expandProbes(root, manifest, recorded).values()].map((probe) => [probe]),
    ...[...files].map(({ spec, calls }) => calls.map(({ id }) => ({ id, spec }))),
  ];
}

function probeLines({ document }: Manifest): Map<string, number> {
  const { probe } = document.validate(manifestSchema);
  return new Map(probe.map(({ id }, index) => [id, document.lineOf(["probe", index])]));
}

/** Vitest's static collector takes the source between a literal's quotes for the name, escapes and all. */
function labelOf(id: string): string {
  const fitsTemplate = /^(?:[^`\\\p{Cc}\p{Zl}\p{Zp}]|\\[bfnrt"\\]|\\u[\da-f]{4})*$/u.test(id) && !id.includes("${");
  return fitsTemplate ? `\`${id}\`` : JSON.stringify(id);
}
