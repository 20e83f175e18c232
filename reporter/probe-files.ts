import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { TestProject, TestSpecification } from "vitest/node";
import type { GateRun } from "../src/actions/gate-run.js";
import { CloneView } from "../src/git/clone-view.js";
import { type Listed, withoutStrays } from "../src/manifest/strays.js";
import { isAmong } from "../src/model/paths.js";
import { resolveFrom } from "../src/probes/vitest/installation.js";
import { holdsProbes } from "../src/probes/vitest/protocol.js";
import { builtFile } from "../src/util/build-info.js";
import { ifPresent } from "../src/util/files.js";
import { reportsOf } from "./file-reports.js";
import { inOtherShards, isManifest } from "./sequencer.js";

const NAMES_VISE = /["']vise["']/;
const IMPORTS_OR_MATCHES = /["']vise["']|toMatchBaseline/;
/** An import whose target is computed cannot be followed. */
export const COMPUTED_IMPORT = /\bimport\(\s*(?!["'][^"']*["']\s*[,)])/;
/** A setup file that only registers the matchers does not put probes into every test file. */
const DECLARES = /\.toMatchBaseline(Tree)?\s*\(|\bprobe(\.each|\.files)?\s*\(/;

/**
 * The test files that may hold probes. Following imports is ten times quicker than collecting every file, and unlike
 * reading the test file alone it finds probes that a helper declares.
 */
export async function withProbes(
  specifications: readonly TestSpecification[],
  mark = IMPORTS_OR_MATCHES,
): Promise<TestSpecification[]> {
  const graphs = new Map<TestProject, ImportGraph>();
  const holds = await Promise.all(
    specifications.map(async ({ project, moduleId }) => {
      const graph = graphs.get(project) ?? new ImportGraph(project);
      graphs.set(project, graph);
      return (await graph.reaches([moduleId], mark)) || graph.reaches(project.config.setupFiles, DECLARES);
    }),
  );
  return specifications.filter((_, index) => holds[index]);
}

/** Of the files that the reporter saw run, those that `vise gate` would run too. The others are no business of the gate's. */
export async function probeFilesOf(
  ran: readonly TestSpecification[],
  { recorded, session }: GateRun,
): Promise<TestSpecification[]> {
  const recordedFiles = new Set([...recorded.values()].map(({ source }) => source?.file));
  const evident: TestSpecification[] = [];
  const broken: TestSpecification[] = [];
  for (const specification of ran.filter(
    (file) => !isManifest(file) && !inOtherShards.has(file) && file.pool !== "typescript",
  )) {
    const [report] = reportsOf(session.project.root, [specification], []);
    if (recordedFiles.has(report?.file) || (report && holdsProbes(report))) {
      evident.push(specification);
    } else if (report?.problem && session.manifest.vitest) {
      broken.push(specification);
    }
  }
  return withoutStrayFiles([...evident, ...(await withProbes(broken))], session.project.root, recordedFiles);
}

/** Vitest also finds test files that git ignores, such as the copies in a nested worktree. */
export function withoutStrayFiles(files: TestSpecification[], root: string, recorded: Listed): TestSpecification[] {
  const pathOf = ({ moduleId }: TestSpecification): string => relative(root, moduleId);
  const inside = [...new Set(files.map(pathOf))].filter((path) => !path.startsWith("../"));
  const kept = new Set(withoutStrays(inside, new CloneView(root), recorded));
  return files.filter((file) => kept.has(pathOf(file)) || pathOf(file).startsWith("../"));
}

class ImportGraph {
  readonly #imports = new Map<string, Promise<string[]>>();
  readonly #sources = new Map<string, string>();
  readonly #ownFiles = [dirname(builtFile("matchers.js")), join(builtFile("matchers.js"), "../../package.json")];

  constructor(readonly project: TestProject) {}

  async reaches(entries: readonly string[], mark: RegExp): Promise<boolean> {
    const seen = new Set(entries);
    for (const file of seen) {
      if (isAmong(file, this.#ownFiles) || !existsSync(file)) continue;
      // A package can only declare probes by importing vise, and says so in its entry or its package.json.
      const packaged = file.includes("/node_modules/");
      if ((packaged ? NAMES_VISE : mark).test(this.#sourceOf(file))) return true;
      if (packaged) continue;
      const imports = this.#imports.get(file) ?? this.#findImports(file);
      this.#imports.set(file, imports);
      for (const imported of await imports) seen.add(imported);
    }
    return false;
  }

  #sourceOf(file: string): string {
    const source = this.#sources.get(file) ?? ifPresent(() => readFileSync(file, "utf8")) ?? "";
    this.#sources.set(file, source);
    return source;
  }

  async #findImports(file: string): Promise<string[]> {
    // A file that does not compile has no imports to follow. If it held probes, the lockfile names it.
    const result = await this.project.vite.environments.ssr.transformRequest(file).catch(() => undefined);
    return [...(result?.deps ?? []), ...(result?.dynamicDeps ?? [])].flatMap((url) => {
      if (!url.startsWith("/")) return packageFiles(dirname(file), url);
      const path = url.startsWith("/@fs/") ? url.slice("/@fs".length) : join(this.project.config.root, url);
      const folder = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0];
      return folder ? [path.replace(/\?.*/, ""), join(folder, "package.json")] : [path];
    });
  }
}

function packageFiles(from: string, specifier: string): string[] {
  const files = [specifier, `${specifier}/package.json`].flatMap((name) => resolveFrom(from, name) ?? []);
  return files.filter((file) => file.includes("/node_modules/"));
}
