// Running calls that are in no file yet. Whatever would keep one from being recorded is a refusal.

import { parseProgram } from "../../coverage/outline/syntax.js";
import { mentionsIn, type WrittenCall } from "../../languages/javascript/calls/calls-file.js";
import { ownFilesOf, publicSpecifiers } from "../../languages/javascript/calls/entry-points.js";
import type { CallHost } from "../../languages/javascript/calls/host.js";
import type { CallScope } from "../../languages/javascript/calls/protocol.js";
import { subjectOf, surveyScope } from "../../languages/javascript/calls/subject.js";
import { importLines } from "../../languages/javascript/calls/write-calls.js";
import type { CallsSpec } from "../../manifest/schema.js";
import { Refusal, repairable } from "../../model/failure.js";
import { hostFor } from "../../probes/calls/observe.js";
import { setUp } from "../../run/engine.js";
import { NO_RESULTS } from "../../run/results.js";
import type { Session } from "../../run/session.js";

export async function build(session: Session): Promise<void> {
  const [fault] = (await setUp(session, NO_RESULTS)).faults;
  if (fault) throw new Refusal(...fault);
}

/** Import statements for the package's functions that the source names and the scope lacks. */
export async function importsFor(
  source: string,
  scope: CallScope,
  spec: CallsSpec,
  session: Session,
): Promise<string[]> {
  const { root } = session.project;
  const names = new Set(parseProgram(scope.file, source).body.flatMap(mentionsIn));
  for (const { local = "" } of scope.bindings) names.delete(local);
  if (names.size === 0) return [];
  const survey = surveyScope(scope.file, publicSpecifiers(root));
  const loaded = await inWorker(survey, spec, session, (host) => host.load());
  const { bindings } = subjectOf(scope, loaded, ownFilesOf(root, survey)).scope;
  return bindings.filter(({ local = "" }) => names.has(local)).map((binding) => importLines([binding]).trimEnd());
}

/** Runs each call in two workers, and gives its result by its probe's id. */
export async function tryCalls(
  calls: readonly WrittenCall[],
  scope: CallScope,
  spec: CallsSpec,
  session: Session,
): Promise<Record<string, string>> {
  const run = (host: CallHost): Promise<string[]> => resultsOf(calls, host, spec);
  const [first, second] = [await inWorker(scope, spec, session, run), await inWorker(scope, spec, session, run)];
  const ids = calls.map(({ name }) => `${spec.id}:${name}`);
  const unsteady = ids.find((_, at) => first[at] !== second[at]);
  // Scrub rules apply to the recorded text, and may well make these two agree.
  if (unsteady !== undefined && spec.scrub.length === 0) {
    throw new Refusal(unsteady, repairable("it gave two different results", "make it steady, or call something else"));
  }
  return Object.fromEntries(ids.map((id, at) => [id, first[at] ?? ""]));
}

async function resultsOf(calls: readonly WrittenCall[], host: CallHost, { id }: CallsSpec): Promise<string[]> {
  const [missing] = (await host.load()).missing;
  if (missing) {
    const cause = `"${missing.from}" does not export ${missing.imported}`;
    throw new Refusal(id, repairable(cause, "correct that import"));
  }
  const results = await host.run(calls.map(({ expression }) => expression));
  return results.map(({ text, problem }, at) => {
    const { name = "" } = calls[at] ?? {};
    if (problem) throw new Refusal(`${id}:${name}`, repairable(problem.cause, problem.remedy));
    const unknown = /^throws .*ReferenceError.*?([\w$]+) is not defined/s.exec(text)?.[1];
    if (unknown === undefined || !name.match(/[\w$]+/g)?.includes(unknown)) return text;
    const remedy = `correct the name, or give its import too, as ${host.options.scope.file} would write it`;
    throw new Refusal(`${id}:${name}`, repairable(`${unknown} is not defined`, remedy));
  });
}

async function inWorker<Value>(
  scope: CallScope,
  spec: CallsSpec,
  session: Session,
  work: (host: CallHost) => Promise<Value>,
): Promise<Value> {
  const host = hostFor({ spec, scope }, session);
  try {
    return await work(host);
  } finally {
    host.close();
  }
}
