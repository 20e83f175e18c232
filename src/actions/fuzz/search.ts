// The second step of a comparison: calls and commands, with their inputs varied.

import type { Place, Witness } from "../../compare/change/place.js";
import type { FileChange } from "../../git/changes.js";
import type { Project } from "../../git/project.js";
import { Refusal } from "../../model/failure.js";
import type { Scratch } from "../../process/scratch.js";
import { keepFindings, keptFindings } from "../../scenarios/kept-findings.js";
import { SearchTree } from "../../scenarios/search-tree.js";
import type { Found, Sides, Target } from "../../scenarios/target.js";
import { Budget } from "../../search/budget.js";
import { type Deadline, explore } from "../../search/search.js";
import { compareLoading } from "./loading.js";
import { prepareTargets, type TargetsRequest } from "./prepare.js";
import type { BuiltSides } from "./sides.js";
import type { TestsResult } from "./tests.js";
import { witnessesOfInputs } from "./witness.js";

export interface SearchResult {
  found: Map<Target, Found>;
  /** What no longer loads. */
  unloaded?: Found;
  inputs: number;
  witnessed: Witness[];
  notes: string[];
}

export interface Closable {
  close(): void;
}

export interface InputsRequest extends Omit<TargetsRequest, "fromTests"> {
  project: Project;
  changes: readonly FileChange[];
  asWritten: TestsResult;
  /** Of the whole change. */
  places: readonly Place[];
  scratch: Scratch;
  /** Each tree is added as it is opened. The caller closes them. */
  opened: Closable[];
  stop: AbortSignal | undefined;
  onProgress(stage: string, share: number, inputs: number): void;
}

/** The share of the time by which each phase is cut off. */
const CUT_OFF_AT = { finding: 0.35, trying: 0.8, fuzzing: 1 };
const CONCLUDING_MS = { near: 5000, past: 15_000 };
const LOOK_MS = 100;
const LEAST_PHASE_MS = 4000;
const NO_INPUTS = "no call or command could be compared, so only tests were; on a slow machine, give a longer --time";
const NONE_LEFT = "the search of calls and commands ended early, since it could make no input that it had not tried";

export const NOTHING_SEARCHED: SearchResult = { found: new Map(), inputs: 0, witnessed: [], notes: [] };

export async function searchInputs(sides: BuiltSides, search: InputsRequest): Promise<SearchResult> {
  const { project, manifest, changes, change, plans, scratch, signal, asWritten } = search;
  const trees = {
    old: new SearchTree(sides.old, manifest, scratch, signal),
    now: new SearchTree(sides.new, manifest, scratch, signal),
    changes,
  };
  search.opened.push(trees.old, trees.now);
  for (const tree of [trees.old, trees.now]) tree.isPublicOnly = true;
  // In an application, calls of inner functions are made-up inputs already.
  const isAllVaried =
    plans.every(({ isInternal }) => isInternal) && manifest.probe.length === 0 && keptFindings(project.root).size === 0;
  // The tests have compared their own calls, and one that is taken out of its test may only hang.
  const isAsWrittenOnly = asWritten.tests > 0 && search.runs === 0;
  const isSearched = !(isAsWrittenOnly && isAllVaried);

  const loading = await compareLoading(trees, plans[0], isSearched);
  const loaded = { ...NOTHING_SEARCHED, unloaded: loading, witnessed: loading.witnessed };
  if (!isSearched) return loaded;
  const loadable = plans.flatMap((plan) => {
    const rest = plan.specifiers.filter((from) => !loading.broken.has(from));
    return rest.length === plan.specifiers.length
      ? plan
      : plan.isInternal && rest.length > 0
        ? { ...plan, specifiers: rest }
        : [];
  });
  try {
    const fromTests = isAsWrittenOnly ? undefined : asWritten.examples;
    const varied = await varyInputs(trees, { ...search, plans: loadable, fromTests });
    const known = new Set([...asWritten.witnessed, ...loading.witnessed]);
    const open = search.places.filter(
      ({ kind, witnesses }) => (kind === "code" || kind === "asset") && !witnesses.some((each) => known.has(each)),
    );
    const met = await witnessesOfInputs(sides, search.stop?.aborted ? [] : [...varied.found.keys()], change, open);
    const witnessed = [...loading.witnessed, ...met.witnessed];
    return { ...loaded, ...varied, witnessed, notes: [...varied.notes, ...met.notes] };
  } catch (error) {
    // Much of an application loads only under its test runner, which is no fault.
    const isOtherwiseTold = asWritten.tests + asWritten.differences.length + loading.findings.length > 0;
    if (!(error instanceof Refusal)) throw error;
    if (error.key === "@calls" && (isOtherwiseTold || change.places.every(({ kind }) => kind !== "code")))
      return { ...loaded, notes: [`no function was called with varied inputs, since ${error.failure.cause}`] };
    throw new Refusal(error.key, { ...error.failure, output: [...asWritten.notes, ...(error.failure.output ?? [])] });
  }
}

async function varyInputs(
  trees: Sides,
  search: InputsRequest & TargetsRequest,
): Promise<Pick<SearchResult, "found" | "inputs" | "notes">> {
  const { project, stop, onProgress } = search;
  const budget = new Budget(search);
  const targets: Target[] = [];
  const inputs = (): number => targets.reduce((sum, { compared }) => sum + compared, 0);
  /** A call may hang for seconds, and a phase may have hundreds of those. */
  const until = async <Result>(share: number, stage: string, work: () => Promise<Result>): Promise<Result> => {
    const began = performance.now();
    // On a slow machine the phase before may have used up the time, and a search without examples would find nothing.
    const isDue = (): boolean => budget.isPast(share) && (share === 1 || performance.now() - began > LEAST_PHASE_MS);
    const look = (): void => {
      onProgress(stage, budget.share, inputs());
      if (stop?.aborted || isDue()) for (const tree of [trees.old, trees.now]) tree.isCutOff = true;
    };
    look();
    const timer = setInterval(look, LOOK_MS);
    try {
      return await work();
    } finally {
      clearInterval(timer);
      for (const tree of [trees.old, trees.now]) tree.isCutOff = false;
    }
  };

  const prepared = await until(CUT_OFF_AT.finding, "finding examples", () => prepareTargets(trees, search));
  const remembered = keptFindings(project.root);
  await Promise.all(prepared.targets.map((target) => target.load?.()));
  await until(CUT_OFF_AT.trying, "trying the examples", async () => {
    for (const target of prepared.targets)
      if (await target.start(remembered.get(target.name) ?? [])) targets.push(target);
  });
  const result = { found: new Map<Target, Found>(), inputs: 0, notes: prepared.notes };
  if (targets.length === 0)
    return prepared.targets.length > 0 && result.notes.length === 0 ? { ...result, notes: [NO_INPUTS] } : result;

  budget.beginVarying();
  const searches = targets.map((target) => target.search);
  await until(CUT_OFF_AT.fuzzing, "fuzzing", () => explore(searches, budget, stop));
  if (search.runs === undefined && budget.share < 1 && !stop?.aborted) result.notes.push(NONE_LEFT);
  const deadline = deadlineOf(search);
  onProgress("checking what was compared", 1, inputs());
  for (const target of targets) {
    const { notes, ...found } = await target.finish(deadline);
    result.found.set(target, found);
    result.notes.push(...notes);
  }
  if ([...result.found.values()].some(({ findings }) => findings.length > 0))
    keepFindings(
      project.root,
      new Map([...result.found].map(([{ name }, { findings }]) => [name, findings.map(({ input }) => input)])),
    );

  return { ...result, inputs: inputs() };
}

/** With --runs, nothing may depend on the clock, unless somebody is waiting for an interrupted run. */
function deadlineOf({ runs, stop }: InputsRequest): Deadline {
  const began = performance.now();
  const isAfter = (milliseconds: number): boolean =>
    (runs === undefined || stop?.aborted === true) && performance.now() - began > milliseconds;
  return {
    isNear: () => isAfter(CONCLUDING_MS.near),
    isPast: () => isAfter(stop?.aborted ? CONCLUDING_MS.near : CONCLUDING_MS.past),
  };
}
