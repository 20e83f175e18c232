import { randomInt } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { findingsOf } from "../../compare/findings.js";
import { defaultSince } from "../../coverage/default-since.js";
import { isTestFile } from "../../coverage/file-kinds.js";
import { plansFor } from "../../fuzz/calls/subjects.js";
import { keptFindings } from "../../fuzz/kept-findings.js";
import { type FuzzReply, fuzzReply, refusedReply, UNCHANGED } from "../../fuzz/reply.js";
import { changesSince, type FileChange } from "../../git/changes.js";
import { findProject, type Project, requireCommit } from "../../git/project.js";
import { resolveRef } from "../../git/refs.js";
import { TomlDocument } from "../../manifest/document.js";
import { type Manifest, parseManifest, readManifest } from "../../manifest/manifest.js";
import { misuse, Refusal } from "../../model/failure.js";
import { canonical, fromTop, isOwnState, LOCKFILE, MANIFEST } from "../../model/paths.js";
import { atExit } from "../../process/at-exit.js";
import { Scratch } from "../../process/scratch.js";
import { refusalOf } from "../../reply/errors.js";
import type { CommonOptions } from "../../run/options.js";
import { checkSearchOptions, type SearchOptions } from "../../search/budget.js";
import { modulePaths } from "../../search/find-subject.js";
import { listOf } from "../../text/phrases.js";
import { checkOutputPaths } from "../output-paths.js";
import { saveReport } from "../report.js";

import { Progress } from "./progress.js";
import { fuzzReport } from "./report.js";
import { BARE_MANIFEST, saveFindings } from "./save.js";
import { type Closable, NOTHING_SEARCHED, NOTHING_TO_VARY, type SearchResult, searchInputs } from "./search.js";
import { withoutValues } from "./secrets.js";
import { openBuiltSides } from "./sides.js";
import { compareAsWritten, NO_TESTS, type TestsResult } from "./tests.js";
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
    const reply = withoutValues(await fuzzIn(project, options, scratch, opened), options.env);
    await saveReport(options, () => fuzzReport(reply));
    return reply;
  } catch (error) {
    return withoutValues(refusedReply(refusalOf(error)), options.env);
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
  const { probes = [], seed = randomInt(1_000_000), strict = false, env: passed = [], signal, stop, sandbox } = options;
  const progress = new Progress(options.onEvent);
  progress.tell("building both sides");
  const manifest = readManifest(project.root) ?? parseManifest(new TomlDocument(MANIFEST, BARE_MANIFEST));
  refuseUnknownProbes(manifest, probes);
  const variables = passedVariables(manifest, passed);
  const hasBaseline = options.since === undefined && existsSync(join(project.root, LOCKFILE));
  const commit = hasBaseline
    ? await defaultSince(project)
    : await resolveRef("fuzz", project.root, options.since ?? "HEAD");
  const allChanges = await changesSince(project, commit, scratch.freshPath(), { lineEndings: true });
  const changes = codeChanges(project, allChanges, commit, manifest);
  const plans = plansFor(project, manifest, changes, { probes, modules: modulePaths(options) });
  const sides = await openBuiltSides(
    { project, manifest, commit, changes: allChanges, passed, sandbox, signal },
    plans,
  );
  opened.push(sides);

  const asWritten =
    options.tests === false || (probes.length > 0 && plans.length === 0)
      ? NO_TESTS
      : await compareAsWritten(sides, {
          ...{ scratch, stop, changes: allChanges, command: options.testCommand ?? [], setup: manifest.setup },
          isHarmless: (path) => PROSE.test(path) || isOwnState(fromTop(project.prefix, path)),
          wantsExamples: plans.length > 0,
          secrets: passed,
          surroundings: [manifest.setup, manifest.stubs, manifest.service, variables, process.version, sandbox],
          onProgress: ({ phase, tests, differences }) =>
            progress.tell(phase, { tests, differences: findingsOf(differences).length }),
        });

  const search = { ...options, project, manifest, commit, changes, plans, seed, scratch, signal, stop, opened };
  const counts = { tests: asWritten.tests, differences: asWritten.findings.length };
  const onProgress = (stage: string, share: number, inputs: number): void =>
    progress.tell(stage, { ...counts, inputs }, share);
  // In an application, calls of inner functions are made-up inputs already.
  const isAllVaried =
    plans.every(({ isInternal }) => isInternal) && manifest.probe.length === 0 && keptFindings(project.root).size === 0;
  // The tests have compared their own calls, and one that is taken out of its test may only hang.
  const isAsWrittenOnly = asWritten.tests > 0 && options.runs === 0;
  const searched =
    stop?.aborted || (isAsWrittenOnly && isAllVaried)
      ? NOTHING_SEARCHED
      : await searchInputs(sides, {
          ...search,
          fromTests: isAsWrittenOnly ? undefined : asWritten.examples,
          counted: asWritten.lines,
          onProgress,
        }).catch((error) => unlessTestsRan(error, asWritten));

  const reply = fuzzReply({
    ...{ since: commit, seed, strict, wasStopped: stop?.aborted ?? false, asWritten, inputs: searched.inputs },
    findings: [...searched.found.values()].flat(),
    lines: [asWritten.lines, ...searched.lines],
    notes: [...sides.notes, ...asWritten.notes, ...searched.notes],
  });
  const red = new Map(
    [...searched.found].map(([target, all]) => [target, all.filter(({ isInContract }) => isInContract || strict)]),
  );
  if (!options.save || [...red.values()].every(({ length }) => length === 0)) return reply;
  return { ...reply, next: saveFindings(project.root, manifest, red, { commit, setup: sides.setups.new }) };
}

/** Much of an application loads only under its test runner, which is no fault. */
function unlessTestsRan(error: unknown, { tests, findings, notes }: TestsResult): SearchResult {
  if (!(error instanceof Refusal)) throw error;
  const { output = [] } = error.failure;
  if (tests === 0 && findings.length === 0)
    throw new Refusal(error.key, { ...error.failure, output: [...notes, ...output] });
  if (error.key === NOTHING_TO_VARY) return { ...NOTHING_SEARCHED, notes: [...output] };
  if (error.key !== "@calls") throw error;
  return { ...NOTHING_SEARCHED, notes: [`no function was called with varied inputs, since ${error.failure.cause}`] };
}

/** The caller's variables that both sides get, with their values. */
function passedVariables({ env }: Manifest, names: readonly string[]): [string, string | undefined][] {
  const unset = names.find((name) => process.env[name] === undefined);
  if (unset !== undefined)
    throw misuse(
      "fuzz",
      `--env names ${JSON.stringify(unset.replace(/=.*/s, "=…"))}, which is not set`,
      "export that variable, and give only its name",
    );
  return [...env.pass, ...names].map((name) => [name, process.env[name]]);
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
