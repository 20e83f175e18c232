import type { Side } from "../../compare/side.js";
import { openWorkingSide } from "../../compare/sides/open.js";
import { DEFAULT_CALLS_ID, parseCallsFile, readCallsText } from "../../languages/javascript/calls/calls-file.js";
import { type Expression, printExpression } from "../../languages/javascript/calls/expression.js";
import { surveyScope } from "../../languages/javascript/calls/subject.js";
import { appendCalls } from "../../languages/javascript/calls/write-calls.js";
import { functionOf } from "../../languages/javascript/inputs/contract.js";
import { javascriptPackages } from "../../languages/javascript/packages/index.js";
import type { CommandSpec } from "../../manifest/schema.js";
import { forOperator, Refusal } from "../../model/failure.js";
import { PROPOSALS } from "../../model/paths.js";
import { type Envelope, envelope } from "../../reply/envelope.js";
import { replying } from "../../reply/errors.js";
import type { Outcome } from "../../reply/outcome.js";
import type { CommonOptions } from "../../run/options.js";
import { checkSearchOptions, type SearchOptions } from "../../run/search-options.js";
import { type Session, withSession } from "../../run/session.js";
import { buildFor, modulePaths, relativeSpecifier, specifiersFor } from "../../scenarios/calls/find-subject.js";
import { SearchTree } from "../../scenarios/search-tree.js";
import { sortedEntries } from "../../text/order.js";
import { append } from "../../util/lists.js";
import { recordCommand } from "../add/record-command.js";
import { declareTarget, targetOf } from "./declare.js";
import { type FoundCalls, findCalls, type Request } from "./find-calls.js";
import { examplesOfTests, modulesOfTests } from "./from-tests.js";
import type { LeftOut } from "./screen.js";

export interface CaptureOptions extends CommonOptions, SearchOptions {
  id?: string | undefined;
  propose?: boolean | undefined;
  /** False runs the build and the tests without a sandbox. */
  sandbox?: boolean | undefined;
}

export interface CaptureReply extends Envelope {
  file: string;
  calls: number;
  added: number;
  /** The exported functions that have no call. */
  uncalled: string[];
  branches: { reached: number; total: number };
  left_out: LeftOut;
  notes: string[];
}

/** Finds calls of the project's functions, and adds them to a calls file. It records nothing. */
export function capture(options: CaptureOptions): Promise<CaptureReply | Outcome> {
  return replying("capture", () => {
    checkSearchOptions("capture", options);
    return withSession("capture", options, (session) => captureIn(session, options));
  });
}

async function captureIn(session: Session, options: CaptureOptions): Promise<CaptureReply> {
  const { project, manifest, secrets, emit } = session;
  const target = targetOf(session, options.id ?? DEFAULT_CALLS_ID, options.propose ?? false);
  const { file, spec } = target;
  const text = readCallsText(project.root, file);
  const existing = parseCallsFile(file, text ?? "");
  const modules = modulePaths(options);
  const imported =
    modules.length === 0 ? existing.scope.bindings.map(({ from }) => from).filter((from) => from.startsWith(".")) : [];
  const specifiers =
    imported.length > 0 ? [...new Set(imported)] : specifiersFor("capture", project.root, file, modules);
  const setup = await buildFor(project, manifest, surveyScope(file, specifiers));
  const found = await findInCopy(session, setup, { ...options, specifiers, existing, spec, secrets, emit });

  const added = found.examples.length + found.grown.length;
  const calls = existing.calls.length + added;
  if (calls === 0) {
    const cause = ["no call was found that can be recorded", ...secrets.masked(found.notes)].join("; ");
    throw new Refusal(
      "@calls",
      forOperator(cause, `write a call or two in ${file}, or probe a command with \`vise add\``),
    );
  }
  if (added > 0) appendCalls(project.root, found.scope, grouped(found.examples, found.grown));
  const notes = [...secrets.masked(found.notes), ...declareTarget(session, target, setup)];
  const next = options.propose
    ? envelope("capture", "proceed", `tell the operator that ${PROPOSALS} has new calls`)
    : envelope("capture", "human", `skim ${file}, commit, then run \`${recordCommand(project.root)}\``);
  return {
    ...next,
    file,
    calls,
    added,
    uncalled: found.uncalled,
    branches: found.branches,
    left_out: found.leftOut,
    notes,
  };
}

/** In a copy, tests and builds can do no harm, and no call can read an ignored file such as .env. */
async function findInCopy(
  { project, manifest, runner }: Session,
  setup: CommandSpec | undefined,
  request: Omit<Request, "runTests" | "isApplication"> & CaptureOptions,
): Promise<FoundCalls> {
  const { signal, sandbox } = request;
  const { side, notes, close } = await openWorkingSide({
    project,
    manifest,
    packages: javascriptPackages,
    signal,
    sandbox,
  });
  try {
    if (setup) await side.build(setup);
    const isApplication = request.specifiers.length === 0;
    const specifiers = isApplication ? await specifiersOfApplication(side, request) : request.specifiers;
    const tree = new SearchTree(side, manifest, runner.scratch, signal);
    const tests = { command: request.testCommand ?? [], setup: manifest.setup, scratch: runner.scratch };
    const runTests = async () => (request.tests === false ? undefined : examplesOfTests(side, tests));
    const found = await findCalls(tree, { ...request, specifiers, isApplication, runTests }).finally(() =>
      tree.close(),
    );
    return { ...found, notes: [...notes, ...found.notes] };
  } finally {
    close();
  }
}

async function specifiersOfApplication(
  side: Side,
  { existing, testCommand = [] }: Pick<Request, "existing" | "testCommand">,
): Promise<string[]> {
  const paths = await modulesOfTests(side, testCommand);
  if (paths.length > 0) return paths.map((path) => relativeSpecifier(side.root, existing.scope.file, path));
  const remedy = 'give package.json a "name" and "exports" or "main", or name a module with --module FILE';
  throw new Refusal("@calls", forOperator("package.json names no entry point, and no test imports a module", remedy));
}

/** By function. The examples keep their order, and what was grown follows them, the shortest first. */
function grouped(examples: readonly Expression[], grown: readonly Expression[]): Expression[][] {
  const groups = new Map<string, Expression[]>();
  const byLength = grown.toSorted((a, b) => printExpression(a).length - printExpression(b).length);
  for (const call of [...examples, ...byLength]) append(groups, functionOf(call), call);
  return sortedEntries(groups).map(([, calls]) => calls);
}
