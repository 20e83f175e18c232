import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { PACKAGE_FILES } from "./builds.js";
import { likelyDrivers } from "./drivers.js";
import { Inputs } from "./inputs.js";
import { artifactsOf, type Manifest } from "./manifest.js";
import { programsOf } from "./programs.js";
import { importsOf, pathsQuotedIn, SOURCE, sourceText, statsAt } from "./source-files.js";

const INSTALLED = /^\.\.\/|(?:^|\/)(?:node_modules|\.?venv|vendor|\.vise|\.git)\//;
const NOT_BUILT_FROM =
  /(?:^|\/)_*(?:tests?|spec|e2e|probes?|fixtures?|testdata|docs?|examples?|scripts?|bench)_*\/|[._](?:test|spec|config)\.|\.(?:ba|z)?sh$/;
const COMMAND_IN_TEST = /\brun:\s*(["'`])(.{1,1000}?)\1/g;

interface Files {
  seenByGit: ReadonlySet<string>;
  /** Those that hold probes. */
  testFiles: readonly string[];
  /** If given, only these sources count. */
  changed?: ReadonlySet<string>;
}

/** Without [setup], nothing renews a build, so the probes can pass on code that is no longer there. A phrase for each such build. */
export function staleBuilds(root: string, manifest: Manifest, { seenByGit, testFiles, changed }: Files): string[] {
  const reached = new Set(
    [...manifest.probe, ...manifest.service, ...manifest.metric].flatMap(({ run }) => programsOf(root, run)),
  );
  for (const file of testFiles) {
    reached.add(file);
    for (const [, , run = ""] of sourceText(root, file).matchAll(COMMAND_IN_TEST)) {
      for (const program of programsOf(root, run)) reached.add(program);
    }
  }
  const artifacts = artifactsOf(manifest.probe);
  const folders = foldersOf(seenByGit);
  const builds = new Set<string>();
  for (const file of reached) {
    if (INSTALLED.test(file) || artifacts.has(file) || !isCode(root, file)) continue;
    if (!seenByGit.has(file)) builds.add(ignoredPlace(file, folders));
    else for (const next of [...importsOf(root, file), ...pathsQuotedIn(root, file)]) reached.add(next);
  }
  if (builds.size === 0) return [];

  // What the probes run or read as it stands needs no build.
  const asItStands = new Set([...testFiles, ...inputsOf(root, manifest)]);
  const sources = [...seenByGit].filter((path) => SOURCE.test(path) && !asItStands.has(path) && !INSTALLED.test(path));
  return [...builds].flatMap((build) => {
    const own = sourcesOf(build, sources, seenByGit, reached);
    const newest = newestOf(root, changed ? own.filter((path) => changed.has(path)) : own);
    if (!newest || isBuiltSince(root, build, newest.time)) return [];
    return `the probes run ${build}, a build older than its source ${newest.path}, so the gate judges old code`;
  });
}

function isCode(root: string, path: string): boolean {
  const stats = statsAt(root, path);
  return Boolean(stats?.isFile() && (SOURCE.test(path) || stats.mode & 0o100));
}

function inputsOf(root: string, { probe }: Manifest): string[] {
  const inputs = new Inputs(root, new Set());
  return probe.flatMap(({ run, deps, each }) => [
    ...likelyDrivers(root, run),
    ...deps.concat(each ?? []).flatMap((pattern) => inputs.matching(pattern)),
  ]);
}

function foldersOf(files: Iterable<string>): Set<string> {
  const folders = new Set(["."]);
  for (const file of files) {
    for (let folder = posix.dirname(file); !folders.has(folder); folder = posix.dirname(folder)) folders.add(folder);
  }
  return folders;
}

/** The outermost folder around a built file in which git sees nothing, or else the file. */
function ignoredPlace(path: string, foldersSeenByGit: ReadonlySet<string>): string {
  const folder = posix.dirname(path);
  return foldersSeenByGit.has(folder) ? path : ignoredPlace(folder, foldersSeenByGit);
}

/** The code of the package around a build: its src folder if it has one, or else all that the probes do not run directly. */
function sourcesOf(
  build: string,
  sources: string[],
  seenByGit: ReadonlySet<string>,
  reached: ReadonlySet<string>,
): string[] {
  let home = posix.dirname(build);
  while (home !== "." && !PACKAGE_FILES.some((name) => seenByGit.has(`${home}/${name}`))) home = posix.dirname(home);
  const prefix = home === "." ? "" : `${home}/`;
  const own = sources.filter((path) => path.startsWith(prefix) && !NOT_BUILT_FROM.test(path.slice(prefix.length)));
  const inSrc = own.filter((path) => path.startsWith(`${prefix}src/`));
  return inSrc.length > 0 ? inSrc : own.filter((path) => !reached.has(path) && !path.startsWith("../"));
}

function newestOf(root: string, paths: readonly string[]): { path: string; time: number } | undefined {
  const dated = paths.map((path) => ({ path, time: statsAt(root, path)?.mtimeMs ?? 0 }));
  return dated.sort((a, b) => b.time - a.time)[0];
}

/** One newer file is enough, because an incremental build rewrites only what changed. A log is no such file. */
function isBuiltSince(root: string, path: string, time: number): boolean {
  const isNewer = (file: string): boolean =>
    (isCode(root, file) || file.endsWith(".tsbuildinfo")) && (statsAt(root, file)?.mtimeMs ?? 0) >= time;
  if (!statsAt(root, path)?.isDirectory()) return isNewer(path);
  return readdirSync(join(root, path), { withFileTypes: true }).some((entry) =>
    entry.isDirectory() ? isBuiltSince(root, `${path}/${entry.name}`, time) : isNewer(`${path}/${entry.name}`),
  );
}
