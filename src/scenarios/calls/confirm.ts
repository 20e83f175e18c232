// Whether a call that differed in the search really does.

import type { Gravity } from "../../compare/causes/cause.js";
import { type Expression, printExpression } from "../../languages/javascript/calls/expression.js";
import { LoadFailure } from "../../languages/javascript/calls/host.js";
import type { CallResult, CallScope } from "../../languages/javascript/calls/protocol.js";
import { isReworded, narrowedTo } from "../../languages/javascript/calls/symptoms.js";
import type { CallsSpec } from "../../manifest/schema.js";
import type { Trial } from "../../search/trial.js";
import type { SearchTree } from "../search-tree.js";
import type { Finding, Sides } from "../target.js";
import { type Cleaners, compareResults, essenceOf, textOf } from "./compare.js";

/** Each side runs it twice, in fresh processes and without instruments. */
export async function confirm(
  { input: call, symptoms, isOutOfContract }: Trial<Expression>,
  sides: Sides,
  { scope, spec }: { scope: CallScope; spec: CallsSpec | undefined },
  cleaners: Cleaners,
): Promise<Finding | undefined> {
  const afresh = async (side: SearchTree): Promise<CallResult> => {
    const host = side.host(scope, spec);
    return (await host.run([call]).finally(() => host.close()))[0] as CallResult;
  };
  const twice = (side: SearchTree): Promise<[CallResult, CallResult]> => Promise.all([afresh(side), afresh(side)]);
  const [[old, oldAgain], [now, nowAgain]] = await Promise.all([twice(sides.old), twice(sides.now)]);
  const [cleanOld, cleanNow] = cleaners;
  const [before, after] = [cleanOld(textOf(old)), cleanNow(textOf(now))];
  const isSteady = before === cleanOld(textOf(oldAgain)) && after === cleanNow(textOf(nowAgain));
  if (!isSteady || compareResults(old, now, cleaners).verdict !== "differs") return undefined;
  const [oldPart, newPart] = narrowedTo(symptoms, before, after);
  return {
    ...{ probe: spec?.id, input: printExpression(call), old: oldPart, new: newPart, isInContract: !isOutOfContract },
    gravity: now.problem ? "crash" : gravityOf(symptoms, oldPart, newPart),
    whole: { old: essenceOf(before), new: essenceOf(after) },
  };
}

function gravityOf(symptoms: readonly string[], before: string, after: string): Gravity {
  const sorted = (text: string): string => text.split("\n").sort().join();
  if (symptoms.every(isReworded)) return "message";
  if (symptoms.some((symptom) => symptom.includes(" to throws"))) return "crash";
  return sorted(before) === sorted(after) && /^ *"[^\n]*": /m.test(before) ? "order" : "value";
}

/** What a side gives for each call, in the form of a finding's `whole`. They share a process. */
export async function repeatCalls(
  calls: readonly Expression[],
  side: SearchTree,
  { scope, spec }: { scope: CallScope; spec: CallsSpec | undefined },
  clean: Cleaners[number],
): Promise<(string | undefined)[]> {
  const host = side.host(scope, spec);
  try {
    return (await host.run(calls)).map((result) => essenceOf(clean(textOf(result))));
  } catch (error) {
    if (!(error instanceof LoadFailure)) throw error;
    return calls.map(() => undefined);
  } finally {
    host.close();
  }
}
