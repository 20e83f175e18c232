// The second step of a comparison: calls and commands, with their inputs varied.

import { changedLines } from "../../fuzz/calls/reached-lines.js";
import { CallsTarget } from "../../fuzz/calls/target.js";
import { keepFindings, keptFindings } from "../../fuzz/kept-findings.js";
import type { Finding, ReachedLines, Target } from "../../fuzz/target.js";
import type { FileChange } from "../../git/changes.js";
import type { Project } from "../../git/project.js";
import { isSource } from "../../languages/javascript/source/scripts.js";
import { forOperator, Refusal } from "../../model/failure.js";
import type { Scratch } from "../../process/scratch.js";
import { Budget } from "../../search/budget.js";
import { SearchTree } from "../../search/search-tree.js";
import { type Comparison, prepareTargets } from "./prepare.js";
import type { BuiltSides } from "./sides.js";

export interface SearchResult {
  found: Map<Target, Finding[]>;
  inputs: number;
  lines: ReachedLines[];
  notes: string[];
}

export interface Closable {
  close(): void;
}

export interface Search extends Comparison {
  project: Project;
  changes: readonly FileChange[];
  /** The changed lines, where the tests have measured them. */
  counted: ReachedLines;
  scratch: Scratch;
  /** Each tree is added as it is opened. The caller closes them. */
  opened: Closable[];
  stop: AbortSignal | undefined;
  onProgress(stage: string, share: number, inputs: number): void;
}

/** The share of the time by which each phase is cut off. */
const SHARES = { finding: 0.35, trying: 0.8, fuzzing: 1 };
const SHRINKING_MS = 5000;
const UNTRACED =
  "no changed line could be traced into the build, so inputs may have missed the change; have the build write source maps";
const LOOK_MS = 100;

export const NOTHING_SEARCHED: SearchResult = { found: new Map(), inputs: 0, lines: [], notes: [] };

/** The key of the refusal where no function or command can be varied. */
export const NOTHING_TO_VARY = "@nothing-to-vary";

export async function searchInputs(sides: BuiltSides, search: Search): Promise<SearchResult> {
  const { project, manifest, changes, scratch, signal, stop, onProgress } = search;
  const trees = {
    old: new SearchTree(sides.old, manifest, scratch, signal),
    now: new SearchTree(sides.new, manifest, scratch, signal),
  };
  search.opened.push(trees.old, trees.now);
  const budget = new Budget(search);
  const targets: Target[] = [];
  const inputs = (): number => targets.reduce((sum, { compared }) => sum + compared, 0);
  /** A call may hang for seconds, and a phase may have hundreds of those. */
  const until = async <Result>(share: number, stage: string, work: () => Promise<Result>): Promise<Result> => {
    const look = (): void => {
      onProgress(stage, budget.share, inputs());
      if (stop?.aborted || budget.isPast(share)) for (const tree of Object.values(trees)) tree.isCutOff = true;
    };
    look();
    const timer = setInterval(look, LOOK_MS);
    try {
      return await work();
    } finally {
      clearInterval(timer);
      for (const tree of Object.values(trees)) tree.isCutOff = false;
    }
  };

  const prepared = await until(SHARES.finding, "finding examples", () => prepareTargets({ ...trees, changes }, search));
  const remembered = keptFindings(project.root);
  await Promise.all(prepared.targets.map((target) => target.load?.()));
  await until(SHARES.trying, "trying the examples", async () => {
    for (const target of prepared.targets)
      if (await target.start(remembered.get(target.name) ?? [])) targets.push(target);
  });
  if (targets.length === 0 && !stop?.aborted) {
    const remedy =
      "write a test, name a module with --module FILE, show a call in the README, or declare a probe with each, each_line or stdin";
    throw new Refusal(NOTHING_TO_VARY, {
      ...forOperator("there is nothing to compare: no test, function or command runs", remedy),
      output: prepared.notes,
    });
  }

  budget.beginVarying();
  await until(SHARES.fuzzing, "fuzzing", async () => {
    while (budget.share < 1 && !stop?.aborted)
      for (const target of targets) await target.search(budget.take(target.batchSize));
    for (const target of targets) await target.pause?.();
  });
  // With --runs, nothing may depend on the clock.
  const deadline = search.runs === undefined || stop?.aborted ? performance.now() + SHRINKING_MS : Infinity;
  onProgress("shrinking", 1, inputs());
  const result: SearchResult = { found: new Map(), inputs: 0, lines: [], notes: prepared.notes };
  for (const target of targets) {
    const { findings, lines, notes } = await target.finish(() => performance.now() > deadline);
    result.found.set(target, findings);
    result.lines.push(lines);
    result.notes.push(...notes);
  }
  if ([...result.found.values()].some(({ length }) => length > 0))
    keepFindings(
      project.root,
      new Map([...result.found].map(([{ name }, all]) => [name, all.map(({ input }) => input)])),
    );

  return { ...withUntracedLines(result, sides.setups.new !== undefined, targets, search), inputs: inputs() };
}

/** Counters in the source say best which lines have changed, so the search only adds which of those it reached. */
function withUntracedLines(
  result: SearchResult,
  hasBuild: boolean,
  targets: readonly Target[],
  { project, changes, counted }: Search,
): SearchResult {
  if (counted.size > 0) {
    const isCounted = (path: string, line: number): boolean => counted.get(path)?.has(line) ?? !isSource(path);
    const lines = result.lines.map(
      (each) =>
        new Map([...each].map(([path, all]) => [path, new Map([...all].filter(([line]) => isCounted(path, line)))])),
    );
    return { ...result, lines };
  }
  const isBuilt = hasBuild && targets.some((target) => target instanceof CallsTarget);
  const isTraced = result.lines.some((lines) => changes.some(({ path }) => lines.has(path)));
  if (isBuilt && !isTraced && changedLines(project.top, changes).size > 0)
    return { ...result, notes: [...result.notes, UNTRACED] };
  // A build or a command may run a source file without a trace of it.
  const runsSource = !hasBuild && targets.every((target) => target instanceof CallsTarget);
  return runsSource ? { ...result, lines: [...result.lines, changedLines(project.top, changes)] } : result;
}
