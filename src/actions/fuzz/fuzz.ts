import { randomInt } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { defaultSince } from "../../coverage/default-since.js";
import { isTestFile } from "../../coverage/file-kinds.js";
import { changedLines } from "../../fuzz/calls/reached-lines.js";
import { plansFor } from "../../fuzz/calls/subjects.js";
import { CallsTarget } from "../../fuzz/calls/target.js";
import { keepFindings, keptFindings } from "../../fuzz/kept-findings.js";
import { type FuzzReply, fuzzReply, refusedReply, UNCHANGED } from "../../fuzz/reply.js";
import type { Target } from "../../fuzz/target.js";
import { changesSince, type FileChange } from "../../git/changes.js";
import { findProject, type Project, requireCommit } from "../../git/project.js";
import { resolveRef } from "../../git/refs.js";
import { TomlDocument } from "../../manifest/document.js";
import { type Manifest, parseManifest, readManifest } from "../../manifest/manifest.js";
import { forOperator, misuse, Refusal } from "../../model/failure.js";
import { canonical, fromTop, isOwnState, LOCKFILE, MANIFEST } from "../../model/paths.js";
import { atExit } from "../../process/at-exit.js";
import { Scratch } from "../../process/scratch.js";
import { refusalOf } from "../../reply/errors.js";
import type { CommonOptions } from "../../run/options.js";
import { Budget, checkSearchOptions, type SearchOptions } from "../../search/budget.js";
import { modulePaths } from "../../search/find-subject.js";
import { listOf } from "../../text/phrases.js";
import { checkOutputPaths } from "../output-paths.js";
import { saveReport } from "../report.js";
import { type Closable, prepareTargets } from "./prepare.js";
import { fuzzReport } from "./report.js";
import { BARE_MANIFEST, saveFindings } from "./save.js";
import { openBuiltSides } from "./sides.js";
import { packageAround } from "./workspace.js";

export interface FuzzOptions extends CommonOptions, SearchOptions {
  /** The old side. The default is the baseline's last change, or HEAD where there is no baseline. */
  since?: string | undefined;
  probes?: readonly string[] | undefined;
  /** Differences on inputs that are out of contract are red too. */
  strict?: boolean | undefined;
  /** Adds the findings to the probes' calls or cases. */
  save?: boolean | undefined;
  /** False lets commands run where bubblewrap does not start. */
  sandbox?: boolean | undefined;
  /** The names of the variables that both sides get from the caller. */
  env?: readonly string[] | undefined;
  /** Where to write a report, from `cwd`: Markdown or HTML, by its extension. */
  report?: string | undefined;
  /** Aborting ends the search early, and the reply has what was found. */
  stop?: AbortSignal | undefined;
}

const SHRINKING_MS = 5000;
const PROSE = /\.(md|markdown|rst|adoc|png|jpe?g|gif)$|(^|\/)(LICEN[CS]E[^/]*|\.gitignore)$/i;

/** Runs the code at a commit and the working tree on the same new inputs, and shows where they differ. */
export async function fuzz(options: FuzzOptions = {}): Promise<FuzzReply> {
  const opened: Closable[] = [];
  let scratch: Scratch | undefined;
  const close = (): void => {
    while (opened.length > 0) opened.pop()?.close();
    scratch?.remove();
  };
  const forget = atExit(close);
  try {
    checkSearchOptions("fuzz", options);
    checkOutputPaths("fuzz", options);
    const project = packageAround(await findProject("fuzz", options.cwd), options.cwd);
    requireCommit(project);
    scratch = new Scratch(project.top);
    const reply = await fuzzIn(project, options, scratch, opened);
    await saveReport(options, () => fuzzReport(reply));
    return reply;
  } catch (error) {
    return refusedReply(refusalOf(error));
  } finally {
    forget();
    close();
  }
}

async function fuzzIn(
  project: Project,
  options: FuzzOptions,
  scratch: Scratch,
  opened: Closable[],
): Promise<FuzzReply> {
  const { probes = [], seed = randomInt(1_000_000), strict = false, stop, onEvent = () => {} } = options;
  const progress = (stage: string, share: number): void =>
    onEvent({ type: "progress", stage, done: Math.floor(100 * share), total: 100 });
  const manifest = readManifest(project.root) ?? parseManifest(new TomlDocument(MANIFEST, BARE_MANIFEST));
  refuseUnknownProbes(manifest, probes);
  const hasBaseline = options.since === undefined && existsSync(join(project.root, LOCKFILE));
  const commit = hasBaseline
    ? await defaultSince(project)
    : await resolveRef("fuzz", project.root, options.since ?? "HEAD");
  const allChanges = await changesSince(project, commit, scratch.freshPath(), { lineEndings: true });
  const changes = codeChanges(project, allChanges, commit, manifest);

  progress("building both sides", 0);
  const modules = modulePaths(options);
  const plans = plansFor(project, manifest, changes, { probes, modules });
  const { signal, sandbox, env: passed } = options;
  const sides = await openBuiltSides(
    { project, manifest, commit, changes: allChanges, passed, sandbox, signal },
    plans,
  );
  opened.push(sides);
  const setup = sides.setups.new;

  const comparison = { ...options, manifest, commit, changes, plans, seed, scratch, signal, opened };
  const prepared = await prepareTargets(sides, comparison);
  const remembered = keptFindings(project.root);
  const targets: Target[] = [];
  for (const [at, target] of prepared.targets.entries()) {
    await target.load?.();
    progress("trying the examples", at / prepared.targets.length);
    if (await target.start(remembered.get(target.name) ?? [])) targets.push(target);
  }
  if (targets.length === 0) {
    const remedy =
      "name a module with --module FILE, show a call in the README or a test, or declare a probe with each, each_line or stdin";
    throw new Refusal("@fuzz", {
      ...forOperator("there is nothing to vary: no function or command has an example that runs", remedy),
      output: prepared.notes,
    });
  }

  const budget = new Budget(options);
  progress("fuzzing", 0);
  while (budget.share < 1 && !stop?.aborted) {
    for (const target of targets) await target.search(budget.take(target.batchSize));
    progress("fuzzing", budget.share);
  }
  const wasStopped = stop?.aborted ?? false;
  // With --runs, nothing may depend on the clock.
  const deadline = options.runs === undefined || wasStopped ? performance.now() + SHRINKING_MS : Infinity;
  progress("shrinking", 1);
  const ended = new Map<Target, Awaited<ReturnType<Target["finish"]>>>();
  for (const target of targets) ended.set(target, await target.finish(() => performance.now() > deadline));

  const all = [...ended.values()];
  const findings = all.flatMap((each) => each.findings);
  if (findings.length > 0)
    keepFindings(
      project.root,
      new Map([...ended].map(([{ name }, each]) => [name, each.findings.map(({ input }) => input)])),
    );
  const inputs = targets.reduce((sum, { compared }) => sum + compared, 0);
  const notes = [...sides.notes, ...prepared.notes, ...all.flatMap((each) => each.notes)];
  const isBuilt = setup && targets.some((target) => target instanceof CallsTarget);
  const isTraced = all.some(({ lines }) => changes.some(({ path }) => lines.has(path)));
  if (isBuilt && !isTraced && changedLines(project.top, changes).size > 0)
    notes.push(
      "no changed line could be traced into the build, so inputs may have missed the change; have the build write source maps",
    );
  // A build or a command may run a source file without a trace of it.
  const runsSource = !setup && targets.every((target) => target instanceof CallsTarget);
  const reply = fuzzReply({
    since: commit,
    seed,
    inputs,
    findings,
    lines: [...all.map(({ lines }) => lines), ...(runsSource ? [changedLines(project.top, changes)] : [])],
    notes,
    strict,
    wasStopped,
  });
  if (!options.save || reply.verdict !== "red") return reply;
  const red = new Map(
    [...ended].map(([target, each]) => [target, each.findings.filter(({ isInContract }) => isInContract || strict)]),
  );
  return { ...reply, next: saveFindings(project.root, manifest, red, { commit, setup }) };
}

function refuseUnknownProbes({ probe, calls }: Manifest, names: readonly string[]): void {
  const ids = [...calls, ...probe].map(({ id }) => id);
  const unknown = names.find((name) => !ids.includes(name));
  if (unknown !== undefined)
    throw misuse(
      "fuzz",
      `unknown probe "${unknown}"`,
      ids.length > 0 ? `name one of ${listOf(ids, 10)}` : "leave out --probe",
    );
}

/** The changes that could alter what the program does. There must be one. */
function codeChanges(
  { prefix }: Project,
  changes: readonly FileChange[],
  commit: string,
  { calls }: Manifest,
): FileChange[] {
  const own = changes.filter(
    ({ path }) =>
      !isOwnState(fromTop(prefix, path)) && !calls.some((spec) => canonical(spec.calls) === fromTop(prefix, path)),
  );
  const code = own.filter(({ path }) => !PROSE.test(path) && !isTestFile(path));
  if (code.length > 0) return code;
  const since = commit.slice(0, 7);
  const cause =
    own.length === 0
      ? `nothing has changed since ${since}`
      : `no code has changed since ${since}, only ${listOf(own.map(({ path }) => path))}`;
  const remedy = "if the work is committed, name the commit before it with --since REF";
  throw new Refusal(UNCHANGED, { kind: "usage", cause, remedy });
}
