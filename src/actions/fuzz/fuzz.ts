import { randomInt } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { findingsOf } from "../../compare/findings.js";
import { defaultSince } from "../../coverage/default-since.js";
import { changesSince } from "../../git/changes.js";
import { findProject, type Project, requireCommit } from "../../git/project.js";
import { resolveRef } from "../../git/refs.js";
import { brokenImports } from "../../languages/javascript/change/broken-imports.js";
import { readProject } from "../../languages/javascript/project.js";
import { TomlDocument } from "../../manifest/document.js";
import { type Manifest, parseManifest, readManifest } from "../../manifest/manifest.js";
import { misuse } from "../../model/failure.js";
import { LOCKFILE, MANIFEST } from "../../model/paths.js";
import { atExit } from "../../process/at-exit.js";
import { Scratch } from "../../process/scratch.js";
import { refusalOf } from "../../reply/errors.js";
import { type FuzzReply, fuzzReply, refusedReply } from "../../reply/fuzz.js";
import type { CommonOptions } from "../../run/options.js";
import { checkSearchOptions, type SearchOptions } from "../../run/search-options.js";
import { modulePaths } from "../../scenarios/calls/find-subject.js";
import { type Plan, plansFor } from "../../scenarios/calls/subjects.js";
import { partOf, timeLeftAfter } from "../../search/budget.js";
import { Secrets } from "../../secrets/secrets.js";
import { listOf } from "../../text/phrases.js";
import { checkOutputPaths } from "../output-paths.js";
import { saveReport } from "../report.js";
import { type Accepting, acceptedIds } from "./accepted.js";
import { programChanges } from "./changes.js";
import { findingOfImport } from "./loading.js";

import { Progress } from "./progress.js";
import { fuzzReport } from "./report.js";
import { BARE_MANIFEST, saveFindings } from "./save.js";
import { type Closable, NOTHING_SEARCHED, searchInputs } from "./search.js";
import { withoutValues } from "./secrets.js";
import { openBuiltSides } from "./sides.js";
import { compareAsWritten, NO_TESTS } from "./tests.js";
import { packageAround } from "./workspace.js";

export interface FuzzOptions extends CommonOptions, SearchOptions, Accepting {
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

/** Under --runs, one test is varied for every so many inputs. */
const RUNS_PER_VARIATION = 20;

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
    const reply = new Secrets(project.root).masked(
      withoutValues(await fuzzIn(project, options, scratch, opened), options.env),
    );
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
  const changes = programChanges(project, allChanges, commit, manifest);
  const accepted = await acceptedIds(project.root, commit, options);
  const wanted = { probes, modules: modulePaths(options) };
  const changedPaths = changes.map(({ path }) => path);
  const sides = await openBuiltSides(
    { project, manifest, commit, changes: allChanges, passed, sandbox, signal },
    plansFor(project, manifest, changedPaths, wanted),
  );
  opened.push(sides);
  const command = options.testCommand ?? [];
  const javascript = await readProject(sides, { changes, command, isBuilt: sides.setups.new !== undefined });
  const { change } = javascript;
  const plans = plansFor(project, manifest, change.modulesToCall, wanted);
  const broken = brokenImports(change.files, change.sources);
  const isVaried = options.runs !== 0 && (sides.new.isConfined || sandbox === false);

  const asWritten =
    options.tests === false || (probes.length > 0 && plans.length === 0) || change.files.length === 0
      ? NO_TESTS
      : await compareAsWritten(sides, javascript, {
          ...{ scratch, stop, setup: manifest.setup, wantsExamples: plans.length > 0, secrets: passed },
          varying: isVaried
            ? { limits: partOf(options, testsShareOf(plans, manifest), RUNS_PER_VARIATION), seed }
            : undefined,
          surroundings: [manifest.setup, manifest.stubs, manifest.service, variables, process.version, sandbox],
          onProgress: ({ phase, tests, variations, differences }) =>
            progress.tell(phase, { tests, variations, differences: findingsOf(differences).length }),
        });

  const counts = { tests: asWritten.tests, differences: asWritten.findings.length };
  const searched =
    stop?.aborted || change.files.length === 0
      ? NOTHING_SEARCHED
      : await searchInputs(sides, {
          ...{ ...options, project, manifest, commit, changes, change, plans, seed, scratch, signal, stop, opened },
          ...timeLeftAfter(asWritten.varyingSeconds, options),
          asWritten,
          onProgress: (stage, share, inputs) => progress.tell(stage, { ...counts, inputs }, share),
        });

  const reply = fuzzReply({
    ...{ since: commit, seed, strict, wasStopped: stop?.aborted ?? false, asWritten, inputs: searched.inputs },
    ...{ places: change.places, accepted, witnessed: new Set([...asWritten.witnessed, ...searched.witnessed]) },
    findings: [
      ...(broken.length > 0 ? broken.map(findingOfImport) : searched.unloaded),
      ...[...searched.found.values()].flat(),
    ],
    notes: [...sides.notes, ...asWritten.notes, ...searched.notes],
  });
  const red = new Map(
    [...searched.found].map(([target, all]) => [target, all.filter(({ isInContract }) => isInContract || strict)]),
  );
  if (!options.save || [...red.values()].every(({ length }) => length === 0)) return reply;
  return { ...reply, next: await saveFindings(project.root, manifest, red, { commit, setup: sides.setups.new }) };
}

/** Calls and commands try far more inputs in a second, but reach less of an application than its tests do. */
function testsShareOf(plans: readonly Plan[], { probe }: Manifest): number {
  return plans.every(({ isInternal }) => isInternal) && probe.length === 0 ? 0.8 : 0.5;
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
