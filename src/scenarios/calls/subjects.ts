// Which functions are fuzzed, and from which examples. All of it is found on the old side.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isTypeDeclaration, kindOf } from "../../coverage/file-kinds.js";
import type { Project } from "../../git/project.js";
import {
  type CallsFile,
  DEFAULT_CALLS_ID,
  defaultCallsPath,
  parseCallsFile,
} from "../../languages/javascript/calls/calls-file.js";
import { ownFilesOf, publicSpecifiers } from "../../languages/javascript/calls/entry-points.js";
import { type Expression, printExpression } from "../../languages/javascript/calls/expression.js";
import type { CallScope } from "../../languages/javascript/calls/protocol.js";
import { type Subject, surveyScope } from "../../languages/javascript/calls/subject.js";
import { callsInChain, functionOf } from "../../languages/javascript/inputs/contract.js";
import type { TestExamples } from "../../languages/javascript/inputs/examples/example-source.js";
import { gatherExamples } from "../../languages/javascript/inputs/examples/gather.js";
import { impliedCalls } from "../../languages/javascript/inputs/examples/implied.js";
import type { Signatures } from "../../languages/javascript/inputs/examples/types/inner-signatures.js";
import type { Manifest } from "../../manifest/manifest.js";
import type { CallsSpec } from "../../manifest/schema.js";
import { canonical } from "../../model/paths.js";
import { decodeDocument } from "../../text/document-text.js";
import { readPackage } from "../../util/package-json.js";
import type { SearchTree } from "../search-tree.js";
import { relativeSpecifier, specifiersFor, surveySubject } from "./find-subject.js";
import { withoutInterfering } from "./independent.js";
import { endingGuesses } from "./step-limits.js";

/** Each costs a start of both workers. */
const MOST_ALONE = 6;

/** A scope to fuzz, before anything has run. */
export interface Plan {
  existing: CallsFile;
  spec: CallsSpec | undefined;
  specifiers: string[];
  /** An application's inner functions may change their parameters freely. */
  isInternal: boolean;
}

/** It is kept with the old side, as JSON. */
export interface Found {
  scope: CallScope;
  examples: Expression[];
  guesses: Expression[];
  /** The calls of the functions that change what others return. */
  interfering: Expression[];
  /** Those of them that are made even where nothing is varied, each in a process of its own. */
  alone: Expression[];
  /** Further calls that the declarations allow. They only widen the contract. */
  untried: Expression[];
  untyped: string[];
  signatures: Signatures;
  /** Each function's number of parameters, and -1 for each other value. */
  lengths: Record<string, number>;
  notes: string[];
}

/** `paths` are those of an application's modules to call, from git's top level. */
export function plansFor(
  { root, prefix }: Project,
  manifest: Manifest,
  paths: readonly string[],
  { probes, modules }: { probes: readonly string[]; modules: readonly string[] },
): Plan[] {
  const specs = manifest.calls.filter(({ id }) => probes.length === 0 || probes.includes(id));
  if (specs.length === 0 && probes.length > 0) return [];
  const read = (file: string): CallsFile =>
    parseCallsFile(file, existsSync(join(root, file)) ? decodeDocument(readFileSync(join(root, file))) : "");
  const plans = specs.map((spec): Plan => {
    const existing = read(canonical(spec.calls));
    const { file } = existing.scope;
    const specifiers =
      modules.length > 0 ? specifiersFor("fuzz", root, file, modules) : [...ownFilesOf(root, existing.scope).keys()];
    return { existing, spec, specifiers, isInternal: false };
  });
  if (plans.length > 0) return modules.length > 0 ? plans.slice(0, 1) : plans;

  const file = defaultCallsPath(DEFAULT_CALLS_ID);
  const plan = { existing: parseCallsFile(file, ""), spec: undefined };
  const { exports, private: isPrivate } = readPackage(root) ?? {};
  const isPackage = publicSpecifiers(root).length > 0 && (Boolean(exports) || isPrivate !== true);
  if (modules.length > 0 || isPackage)
    return [{ ...plan, specifiers: specifiersFor("fuzz", root, file, modules), isInternal: false }];
  const sources = paths
    .flatMap((path) => (path.startsWith(prefix) ? path.slice(prefix.length) : []))
    .filter((path) => isModule(path) && existsSync(join(root, path)));
  return sources.length > 0
    ? [
        {
          ...plan,
          specifiers: sources.map((path) => relativeSpecifier(root, file, join(root, path))),
          isInternal: true,
        },
      ]
    : [];
}

export function scopeToBuild(plans: readonly Plan[]): CallScope {
  return surveyScope(
    plans[0]?.existing.scope.file ?? "",
    plans.flatMap(({ specifiers }) => specifiers),
  );
}

export async function findExamples(old: SearchTree, plan: Plan, fromTests: TestExamples | undefined): Promise<Found> {
  const { existing, spec, isInternal } = plan;
  const files = ownFilesOf(old.root, surveyScope(existing.scope.file, plan.specifiers));
  const specifiers = plan.specifiers.filter((from) => !isInternal || existsSync(files.get(from) ?? ""));
  const { subject, notes } = await surveySubject(old, existing.scope, specifiers, spec, { needsFirst: !isInternal });
  const site = { root: old.root, top: old.top, subject, signal: old.signal };
  const gathered = await gatherExamples(site, fromTests);

  const [plain, traced] = [old.host(subject.scope, spec), old.host(subject.scope, spec, { trace: { packages: [] } })];
  const settled = existing.calls.map(({ expression }) => expression);
  const known = settled.length > 0 ? settled : ofCommonestFunction(gathered.calls);
  const implied = impliedCalls(site, [...settled, ...gathered.calls], gathered.declared);
  const written = await withoutInterfering(plain, [...gathered.calls, ...implied.examples], known);
  // Values come first, so that they are read before a call can change them.
  const examples = [...subject.values, ...settled, ...written];
  const ending = await endingGuesses(traced, [...gathered.declared, ...implied.guesses]);
  const guesses = await withoutInterfering(plain, ending, examples);
  for (const host of [plain, traced]) host.close();
  const kept = new Set([...examples, ...guesses]);
  return {
    scope: subject.scope,
    examples,
    guesses,
    interfering: [...gathered.calls, ...implied.examples, ...ending].filter((call) => !kept.has(call)),
    alone: firstOfEach(
      [...gathered.calls, ...ending.filter((call) => gathered.declared.includes(call))],
      [...examples, ...guesses],
    ),
    untried: gathered.untried,
    untyped: gathered.untyped,
    signatures: gathered.signatures,
    lengths: lengthsOf(subject),
    notes: [...notes, ...gathered.notes],
  };
}

/** Keeps only the calls that fit the new side too. The `extended` functions may have gained defaults. */
export async function sharedWith(
  now: SearchTree,
  found: Found,
  { spec }: Plan,
  extended: ReadonlySet<string>,
): Promise<Found> {
  const specifiers = [...new Set(found.scope.bindings.map(({ from }) => from))];
  const { subject } = await surveySubject(now, found.scope, specifiers, spec);
  const isExtended = new Set(
    subject.functions.flatMap(({ callee, name }) => (extended.has(name) ? printExpression(callee) : [])),
  );
  const shared = new Set(
    Object.entries(lengthsOf(subject)).flatMap(([name, length]) =>
      found.lengths[name] === length || (name in found.lengths && isExtended.has(name)) ? name : [],
    ),
  );
  const isShared = (call: Expression): boolean => shared.has(functionOf(callsInChain(call).at(-1) ?? call));
  const others = Object.keys(found.lengths).filter((name) => !shared.has(name));
  const notes =
    others.length > 0
      ? [...found.notes, `left out, since they are gone or have other parameters now: ${others.join(", ")}`]
      : found.notes;
  return {
    ...found,
    examples: found.examples.filter(isShared),
    guesses: found.guesses.filter(isShared),
    interfering: found.interfering.filter(isShared),
    alone: found.alone.filter(isShared),
    notes,
  };
}

/** Of the functions that have no call among those that are `kept`. */
function firstOfEach(calls: readonly Expression[], kept: readonly Expression[]): Expression[] {
  const called = new Set(kept.map(functionOf));
  return calls.filter((call) => !called.has(functionOf(call)) && called.add(functionOf(call))).slice(0, MOST_ALONE);
}

function lengthsOf({ functions, values }: Subject): Found["lengths"] {
  return Object.fromEntries([
    ...functions.map(({ callee, length }) => [printExpression(callee), length]),
    ...values.map((value) => [printExpression(value), -1]),
  ]);
}

function isModule(path: string): boolean {
  return /script$/.test(kindOf(path, "")) && !isTypeDeclaration(path) && !/\.(config|calls|test|spec)\.\w+$/.test(path);
}

function ofCommonestFunction(calls: readonly Expression[]): Expression[] {
  const names = calls.map(functionOf);
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  const [commonest] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  return calls.filter((_, at) => names[at] === commonest);
}
