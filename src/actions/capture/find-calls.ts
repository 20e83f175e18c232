import type { CallsFile } from "../../languages/javascript/calls/calls-file.js";
import { type Expression, isCall, partsOf, printExpression } from "../../languages/javascript/calls/expression.js";
import type { CallScope } from "../../languages/javascript/calls/protocol.js";
import type { Subject } from "../../languages/javascript/calls/subject.js";
import { callsInChain, functionOf } from "../../languages/javascript/inputs/contract.js";
import type { TestExamples } from "../../languages/javascript/inputs/examples/example-source.js";
import { gatherExamples } from "../../languages/javascript/inputs/examples/gather.js";
import type { CallsSpec } from "../../manifest/schema.js";
import { forOperator, Refusal } from "../../model/failure.js";
import type { ProgressEvent } from "../../run/options.js";
import type { SearchOptions } from "../../run/search-options.js";
import { surveySubject } from "../../scenarios/calls/find-subject.js";
import { branchesReached, growCalls } from "../../scenarios/calls/grow.js";
import { constantValues, withoutInterfering } from "../../scenarios/calls/independent.js";
import { endingGuesses } from "../../scenarios/calls/step-limits.js";
import type { SearchTree } from "../../scenarios/search-tree.js";
import { Budget } from "../../search/budget.js";
import type { Secrets } from "../../secrets/secrets.js";
import { listOf } from "../../text/phrases.js";
import { evenSample } from "../../util/lists.js";
import { type LeftOut, Screen } from "./screen.js";

export interface Request extends SearchOptions {
  specifiers: readonly string[];
  /** Any of an application's modules may load only under its test runner. */
  isApplication: boolean;
  /** What the calls file holds so far. */
  existing: CallsFile;
  spec: CallsSpec | undefined;
  /** Those of the user's own tree, which the copy lacks. */
  secrets: Secrets;
  runTests(): Promise<TestExamples | undefined>;
  emit(event: ProgressEvent): void;
}

export interface FoundCalls {
  scope: CallScope;
  /** The new ones: those that people wrote, and those that the search made. */
  examples: Expression[];
  grown: Expression[];
  uncalled: string[];
  branches: { reached: number; total: number };
  leftOut: LeftOut;
  notes: string[];
}

/** A reader should be able to skim the file. Further examples are kept only for what they add. */
const MOST_EXAMPLES = 200;
const MOST_BORROWED = 10;

export async function findCalls(tree: SearchTree, request: Request): Promise<FoundCalls> {
  const { existing, spec, emit } = request;
  const onProgress = (stage: string, share: number): void =>
    emit({ type: "progress", stage, done: Math.floor(100 * share), total: 100 });
  const { subject, notes } = await surveySubject(tree, existing.scope, request.specifiers, spec, {
    needsFirst: !request.isApplication,
  });
  if (subject.functions.length === 0 && subject.values.length === 0) {
    const remedy = "name a module that does with --module FILE, or probe a command with `vise add`";
    throw new Refusal(
      "@calls",
      forOperator(
        [`${listOf(request.specifiers)} exports nothing`, ...request.secrets.masked(notes)].join("; "),
        remedy,
      ),
    );
  }
  onProgress("finding examples", 0);
  const gathered = await gatherExamples(
    { root: tree.root, top: tree.top, subject, signal: tree.signal },
    await request.runTests(),
  );

  const screen = new Screen(tree.host(subject.scope, spec), process.env, request.secrets);
  screen.leftOut.unwritable += gathered.unwritable;
  const settled = existing.calls.map(({ expression }) => expression);
  const written = await screen.passing(gathered.calls, settled);
  const examples = evenSample(written, MOST_EXAMPLES);
  const given = [...settled, ...examples];
  const host = tree.host(subject.scope, spec, { trace: { packages: [] } });
  const guesses = await endingGuesses(host, [...gathered.declared, ...borrowedCalls(subject, written)]);
  const seeds = [
    ...written.filter((call) => !examples.includes(call)),
    ...(await withoutInterfering(screen.host, guesses, given)),
  ];

  const made = await growCalls({
    host,
    given,
    seeds,
    seed: request.seed ?? 1,
    budget: () => new Budget(request),
    onProgress,
  });
  // Every export gets a call, so that its removal is noticed.
  const called = calleesIn([...given, ...made]);
  const firsts = new Map(
    seeds
      .toReversed()
      .filter((call) => !called.has(functionOf(call)))
      .map((call) => [functionOf(call), call]),
  );
  const grown = await screen.passing([...made, ...firsts.values()], given);
  const all = [...given, ...grown];
  const known = new Set(settled.map((call) => printExpression(call)));
  const unread = subject.values.filter((value) => !known.has(printExpression(value)));
  const constants = await constantValues(screen.host, unread, all);
  screen.leftOut.unsteady += unread.length - constants.length;
  const values = constants.length > 0 ? await screen.passing(constants, []) : [];
  const callees = calleesIn(all);
  const uncalled = subject.functions.map(({ callee }) => printExpression(callee)).filter((name) => !callees.has(name));
  const branches = await branchesReached(host, all);
  return {
    scope: subject.scope,
    examples: [...values, ...examples],
    grown,
    uncalled,
    branches,
    leftOut: screen.leftOut,
    notes: [...notes, ...gathered.notes],
  };
}

function calleesIn(calls: readonly Expression[]): Set<string> {
  return new Set(calls.flatMap((call) => partsOf(call).filter(isCall).map(functionOf)));
}

/** A function with no example of its own often takes the same arguments as its neighbours. */
function borrowedCalls({ functions }: Subject, examples: readonly Expression[]): Expression[] {
  const byFunction = new Map(examples.flatMap(callsInChain).map((call) => [functionOf(call), call.args]));
  const lists = [...byFunction.values()].filter(({ length }) => length > 0).slice(0, MOST_BORROWED);
  return functions
    .filter(({ callee }) => !byFunction.has(printExpression(callee)))
    .flatMap(({ callee, methods }) =>
      lists.map((args): Expression => ({ call: callee, args, ...(methods && { isNew: true }) })),
    );
}
