import { builtAmong, ownFilesOf, unbuilt } from "../../languages/javascript/calls/entry-points.js";
import type { Binding } from "../../languages/javascript/calls/protocol.js";
import { type Failure, forOperator } from "../../model/failure.js";
import type { Run } from "../../model/run.js";
import type { Plan } from "../../run/plan.js";
import type { ProbeCheckout } from "../../run/probe-checkout.js";
import type { PassContext, ProbeKind } from "../../run/probe-kind.js";
import { listOf } from "../../text/phrases.js";
import { append } from "../../util/lists.js";
import { flakeOf } from "../../verdict/flake-rule.js";
import { CALL, type CallProbe, type CallsProbe, declareCalls } from "./declare.js";
import { observeCalls } from "./observe.js";
import { byId, orderDependent } from "./order.js";

/** The top-level expressions of calls files. What concerns a whole file is a fault under its [[probe]]'s id. */
export const callKind: ProbeKind<CallProbe> = {
  name: CALL,

  declare: ({ project, manifest }, recorded) => declareCalls(project.root, manifest, recorded),

  async run(probes, context) {
    const { checkout, plan, pass } = context;
    const runs: [string, Run][] = [];
    const faults: [string, Failure | undefined][] = [];
    const replayables = [];
    const watched = { stage: pass.stage, coverage: plan.coverage };
    for (const [file, picked] of byFile(probes)) {
      const { id } = file.spec;
      const calls = sequenceFor(file, picked, context);
      const refused = await unlessBuilt(file, checkout);
      const { seen, failure } = refused ? { failure: refused } : await observeCalls(file, calls, checkout, watched);
      faults.push([id, seen ? unlessExported(file, seen.missing, plan) : failure]);
      if (seen) for (const call of picked) runs.push([call.id, seen.runs.get(call.id) as Run]);
      if (!refused) replayables.push({ id, replay: () => observeCalls(file, calls, checkout) });
    }
    return { runs, faults, replayables };
  },

  async explainFlakes(probes, { runs, faults }, checkout) {
    const found: [string, Failure][][] = [];
    for (const [file, calls] of byFile(probes)) {
      const pairs = calls.map(({ id }) => runs.get(id) ?? []);
      if (faults.has(file.spec.id) || pairs.some((pair) => pair.length < 2)) continue;
      // A call that is recorded alone must not disturb the others, nor they it.
      const isPart = calls.length < file.calls.length;
      if (isPart || pairs.some(flakeOf)) found.push(await orderDependent(file, checkout));
    }
    return found.flat();
  },
};

function byFile(calls: readonly CallProbe[]): Map<CallsProbe, CallProbe[]> {
  const files = new Map<CallsProbe, CallProbe[]>();
  for (const call of calls) append(files, call.file, call);
  return files;
}

/** The calls that the worker runs for this pass, in order. */
function sequenceFor(file: CallsProbe, picked: readonly CallProbe[], { plan, results }: PassContext): CallProbe[] {
  const calls = byId(picked);
  if (!calls.some(({ id }) => results.runs.has(id))) return calls;
  if (plan.purpose === "record") return calls.reverse();
  // A mismatch is confirmed after the same calls, or state that a change now leaks would pass for a flake.
  const earlier = byId(file.calls.filter(({ id }) => results.runs.get(id)?.[0]?.seen));
  const leading = earlier.slice(0, earlier.indexOf(calls.at(-1) as CallProbe) + 1);
  return byId([...new Set([...leading, ...calls])]);
}

/** With no [setup], an ignored entry point is whatever was built last. */
async function unlessBuilt({ scope }: CallsProbe, { project, manifest }: ProbeCheckout): Promise<Failure | undefined> {
  if (manifest.setup) return undefined;
  const [built] = await builtAmong(project.root, ownFilesOf(project.root, scope).values());
  return built === undefined ? undefined : unbuilt(scope.file, built);
}

function unlessExported({ scope }: CallsProbe, missing: readonly Binding[], { purpose }: Plan): Failure | undefined {
  if (missing.length === 0 || purpose === "show") return undefined;
  const names = listOf(missing.map(({ imported, from }) => `${imported} from "${from}"`));
  const cause = `${scope.file} imports what is not exported: ${names}`;
  if (purpose === "record") return forOperator(cause, "correct or remove that import and its calls");
  return { kind: "behavior", cause, remedy: "export it again, or revert the change that removed it" };
}
