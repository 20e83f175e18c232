// The process in which calls run. It loads one scope, then answers batches of calls until its host goes away.

import { syncBuiltinESMExports } from "node:module";
import { dirname } from "node:path";
import { maskOf } from "../../../../scrub/rules.js";
import { clip } from "../../../../text/phrases.js";
import { builtFile } from "../../../../util/build-info.js";
import { errorCode } from "../../../../util/files.js";
import type { SerializeOptions } from "../../../../values/serialize.js";
import { loadSerializers } from "../../../../values/serializer-module.js";
import { isValue } from "../../inputs/contract.js";
import type { Batch, CallResult, LoadReason, Problem, WorkerSetup } from "../protocol.js";
import { receive, send } from "./channel.js";
import type { Scope } from "./evaluate.js";
import { functionsOf, valuesOf } from "./exports.js";
import { confine, forbidReading } from "./guards.js";
import { incidents, watchProcess } from "./incidents.js";
import { Loader } from "./load.js";
import { Importer, NeedsCompiler } from "./modules/importer.js";
import { lacksInstall } from "./modules/toolchain.js";
import { observeCall } from "./observe.js";
import { offersIn } from "./offers.js";
import { runToEnd } from "./pending-work.js";
import { pinGlobals, realNow } from "./pins.js";
import { PublicState } from "./public-state.js";
import { rendererIn } from "./rendering.js";
import { Surroundings, watchVariables } from "./surroundings.js";

/** Even in a hurry the worker answers this often, so that its host can tell a long batch from a hang. */
const ANSWER_MS = 50;

const { exit } = process;
const setup = receive<WorkerSetup>() ?? exit();
const tracer = setup.trace && new (await import("../trace/tracer.js")).Tracer(setup);
const counter = setup.isCounted && (await (await import("./counts.js")).Counter.start());
const importer = new Importer(setup, tracer?.rewrite);
const loader = new Loader(setup, importer);
const state = new PublicState(setup.root, Boolean(setup.listsValues || setup.values.isPublicOnly));
const render = setup.values.isPublicOnly ? rendererIn(setup.root) : undefined;
watchProcess();
pinGlobals();
// A program could tell the stand-in, so what is recorded or confirmed runs without it.
if (tracer) watchVariables();
if (setup.isConfined) confine(setup.folder);
syncBuiltinESMExports();

for (const { from } of setup.scope.bindings) await loadStep(() => loader.import(from), from);
const missing = setup.scope.bindings.filter((binding) => loader.isMissing(binding));
const scope = await loadStep(() => loader.scope().catch(unlessExportIsGone));
const options = await loadStep(serializeOptions);
if (setup.forbidsReading) forbidReading([setup.top, setup.folder, dirname(builtFile("calls/worker.js"))]);
syncBuiltinESMExports();
sendTracedFiles();
if (counter) send({ counted: await counter.take(), isLoading: true });
send({
  loaded: {
    features: tracer?.featuresSoFar() ?? [],
    missing,
    exports: [...loader.modules].map(([from, exports]) => [from, functionsOf(exports)]),
    values: setup.listsValues ? [...loader.modules].map(([from, exports]) => [from, valuesOf(exports, state)]) : [],
  },
});
// Entries of rules 2 have none of the parts that these give.
const effects =
  setup.rules > 2
    ? { state, surroundings: new Surroundings(), isPublicOnly: setup.values.isPublicOnly ?? false }
    : undefined;
for (const exports of loader.modules.values())
  for (const { path, name } of functionsOf(exports)) {
    const code = path.reduce<unknown>((owner, key) => Object(owner)[key], exports);
    state.exported.set(code, path.findLast((key) => key !== "default") ?? name);
  }

for (let batch = receive<Batch>(); batch; batch = receive()) await answer(batch);
exit();

async function answer({ calls, isCareful, tracing }: Batch): Promise<void> {
  let results: CallResult[] = [];
  let answeredAt = realNow();
  for (const [index, call] of calls.entries()) {
    // An exported table of elements, such as an application's routes, is data, and seldom renders on its own.
    state.render = isValue(call) ? undefined : render;
    const observe = (): Promise<CallResult> => observeCall(call, scope, options, effects);
    const result = await (tracer ? tracer.trace(observe, tracing) : observe());
    const methods = result.features && tracing?.report === "new" ? offersIn(call, state) : [];
    results.push(methods.length > 0 ? { ...result, methods } : result);
    if (counter) send({ counted: await counter.take(), isLoading: false });
    if (!isCareful && index < calls.length - 1 && realNow() - answeredAt < ANSWER_MS) continue;
    sendTracedFiles();
    send({ results });
    [results, answeredAt] = [[], realNow()];
  }
}

function sendTracedFiles(): void {
  const traced = tracer?.takeNewFiles() ?? [];
  if (traced.length > 0) send({ traced });
}

/** A helper that needs an export which has gone makes every call throw, since that is a change of behavior. */
function unlessExportIsGone(error: unknown): Scope {
  if (missing.length === 0) throw error;
  const run = (): never => {
    throw error;
  };
  return { run, isHelper: () => false, isPlatform: () => false };
}

async function serializeOptions(): Promise<SerializeOptions> {
  const { sortKeys, scrub = [], serializers: path } = setup.values;
  const loaded =
    path === undefined ? undefined : await loadSerializers(setup.root, path, (file) => importer.compile(file));
  if (loaded?.failure) return giveUp(loaded.failure);
  return { rules: setup.rules, sortKeys, mask: maskOf(scrub), serializers: loaded?.seen };
}

async function loadStep<Value>(step: () => Promise<Value>, from?: string): Promise<Value> {
  const settled = await runToEnd(step);
  if (incidents.problem)
    return giveUp(incidents.problem, from, incidents.problem.kind === "exits" ? "broken" : "denied");
  if (!settled) return giveUp({ cause: "it never finishes loading", remedy: "make its top-level await settle" }, from);
  if ("returned" in settled) return settled.returned as Value;
  const said = clip(
    String(settled.thrown)
      .replaceAll(`file://${setup.root}/`, "./")
      .replaceAll(`${setup.root}/`, "./")
      .split("\n")
      .slice(0, 2)
      .join(" ")
      .replace(/ Require stack:$/, ""),
    400,
  );
  if (from === undefined) return giveUp({ cause: `a helper throws ${said}`, remedy: "correct that helper" });
  if (settled.thrown instanceof NeedsCompiler)
    return giveUp({ cause: said, remedy: "build it first" }, from, "needs-compiler");
  const isDenied = /^ERR_(DLOPEN_DISABLED|ACCESS_DENIED)$/.test(errorCode(settled.thrown) ?? "");
  if (isDenied) return giveUp({ cause: said, remedy: "the operator sets sandbox = false" }, from, "denied");
  if (lacksInstall(settled.thrown, setup.top))
    return giveUp({ cause: said, remedy: "install the project's packages" }, from, "uninstalled");
  const upgrade = setup.rules < 3 ? "; an earlier vise loaded code that Node or the project's compiler refuses" : "";
  return giveUp({ cause: said, remedy: `fix that error, or install or build what is missing${upgrade}` }, from);
}

function giveUp(
  { cause, remedy }: Pick<Problem, "cause" | "remedy">,
  from?: string,
  reason: LoadReason = "broken",
): never {
  send({ loadError: { from, cause, remedy, reason } });
  return exit();
}
