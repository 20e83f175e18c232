// One comparison of the sides as they are: the tests, and then calls and commands.

import type { Place, Witness } from "../../compare/change/place.js";
import { findingsOf } from "../../compare/findings.js";
import type { FileChange } from "../../git/changes.js";
import type { Project } from "../../git/project.js";
import { type Languages, readLanguages } from "../../languages/read-project.js";
import type { Manifest } from "../../manifest/manifest.js";
import type { Scratch } from "../../process/scratch.js";
import { modulePaths } from "../../scenarios/calls/find-subject.js";
import { type Plan, plansFor } from "../../scenarios/calls/subjects.js";
import type { Found, Target } from "../../scenarios/target.js";
import { type Allowance, partOf, timeLeftAfter } from "../../search/budget.js";
import { compareImports } from "./loading.js";
import type { FuzzOptions } from "./options.js";
import type { Progress } from "./progress.js";
import { type Closable, NOTHING_SEARCHED, searchInputs } from "./search.js";
import type { BuiltSides } from "./sides.js";
import { compareSuites, type TestsResult } from "./tests.js";

/** What all comparisons of one run share. */
export interface Setting {
  project: Project;
  manifest: Manifest;
  commit: string;
  sides: BuiltSides;
  options: FuzzOptions & { seed: number };
  /** The caller's variables that both sides get, with their values. */
  variables: [string, string | undefined][];
  scratch: Scratch;
  progress: Progress;
  /** Whatever is added is closed with the run. */
  opened: Closable[];
}

export interface Request {
  changes: readonly FileChange[];
  languages: Languages;
  /** Stands for the edits of the change that the old side has been given. It is empty where it has none. */
  given: string;
  allowance: Allowance;
  /** False where the old side is a program that nobody wrote, and no sandbox would hold its tests. */
  mayTest: boolean;
  /** Asked once the tests have differed as they are written. True ends the comparison there. */
  isEnough(): boolean;
}

export interface Comparison {
  tests: TestsResult;
  found: Map<Target, Found>;
  /** What no longer loads. */
  unloaded: Found[];
  inputs: number;
  places: readonly Place[];
  witnessed: Set<Witness>;
  notes: string[];
  isSearched: boolean;
}

/** Under --runs, one test is varied for every so many inputs. */
const RUNS_PER_VARIATION = 20;
const CALLS_SECONDS = 10;

export function readChange(
  { project, manifest, sides, options }: Setting,
  changes: readonly FileChange[],
): Promise<Languages> {
  return readLanguages(sides, {
    ...{ project, changes, command: options.testCommand ?? [], isBuilt: sides.setups.new !== undefined },
    ...{ hasTests: options.tests !== false, hasOtherScenarios: manifest.probe.length > 0 },
  });
}

export function isConfined({ sides, options }: Setting): boolean {
  return sides.new.isConfined || options.sandbox === false;
}

export async function compareOnce(setting: Setting, request: Request): Promise<Comparison> {
  const { project, manifest, commit, sides, scratch, progress, variables, opened } = setting;
  const { changes, languages, given, mayTest, isEnough } = request;
  const options = { ...setting.options, ...request.allowance };
  const { probes = [], env: passed = [], seed, signal, stop, sandbox } = options;
  const { change } = languages.javascript;
  const { buildFailure } = sides;
  const wanted = { probes, modules: modulePaths(options) };
  const plans = buildFailure ? [] : plansFor(project, manifest, change.modulesToCall, wanted);
  const imports = compareImports(change, async () => (await readChange(setting, changes)).javascript.change);
  const isVaried = options.runs !== 0 && isConfined(setting);

  const surroundings = [manifest.setup, manifest.stubs, manifest.service, variables, process.version, sandbox, given];
  const suites =
    options.tests === false || !mayTest || (probes.length > 0 && plans.length === 0)
      ? []
      : await languages.suites({
          setup: manifest.setup,
          wantsExamples: plans.length > 0,
          secrets: passed,
          surroundings,
        });
  const limits = partOf(options, testsShareOf(plans, manifest, options) / suites.length, RUNS_PER_VARIATION);
  const fitsSuite = options.time === undefined && options.runs === undefined;
  const tests = await compareSuites(sides, suites, {
    ...{
      scratch,
      stop,
      isEnough,
      isOldEdited: given !== "",
      varying: isVaried ? { limits, seed, fitsSuite } : undefined,
    },
    onProgress: ({ phase, tests, variations, differences }) =>
      progress.tell(phase, { tests, variations, differences: findingsOf(differences).length }),
  });

  if (buildFailure && tests.tests + tests.differences.length === 0) throw buildFailure;
  const remedy =
    "to compare calls too, make the build script of package.json work, or give another as [setup] in vise.toml";
  const unbuilt = buildFailure ? [`only tests were compared, since ${buildFailure.failure.cause}; ${remedy}`] : [];

  const hasInputs = change.files.length > 0 || (manifest.probe.length > 0 && languages.places.length > 0);
  const isSearched = !(tests.differences.some(({ varied }) => !varied) && isEnough());
  const counts = { tests: tests.tests, differences: findingsOf(tests.differences).length };
  const searched =
    stop?.aborted || !hasInputs || !isSearched
      ? NOTHING_SEARCHED
      : await searchInputs(sides, {
          ...{ ...options, project, manifest, commit, changes, change, plans, scratch, signal, stop, opened, given },
          ...timeLeftAfter(tests.varyingSeconds, options),
          ...{ asWritten: tests, places: languages.places },
          onProgress: (stage, share, inputs) => progress.tell(stage, { ...counts, inputs }, share),
        });

  return {
    ...{ tests, found: searched.found, inputs: searched.inputs, places: languages.places, isSearched },
    unloaded: imports.findings.length > 0 || !searched.unloaded ? [imports] : [searched.unloaded],
    witnessed: new Set([...tests.witnessed, ...searched.witnessed]),
    notes: [...languages.notes, ...tests.notes, ...unbuilt, ...searched.notes],
  };
}

/** Calls and commands try far more inputs in a second, but reach less of an application than its tests do. */
function testsShareOf(plans: readonly Plan[], { probe }: Manifest, { time = 0 }: Allowance): number {
  if (plans.length + probe.length === 0) return 1;
  if (probe.length > 0) return 0.5;
  // A package's calls have tried most of what they will after a few seconds.
  return plans.every(({ isInternal }) => isInternal) ? 0.8 : Math.max(0.5, Math.min(0.8, 1 - CALLS_SECONDS / time));
}
