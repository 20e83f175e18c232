import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { repairable } from "../../model/failure.js";
import type { Fallible } from "../../model/run.js";
import { Tail } from "../../process/capture.js";
import { quoting, unlessSuccessful } from "../../process/endings.js";
import type { Plan } from "../../run/plan.js";
import type { ProbeCheckout } from "../../run/probe-checkout.js";
import { shellWord } from "../../text/shell-words.js";
import { builtFile } from "../../util/build-info.js";
import { ifPresent } from "../../util/files.js";
import type { DriverReply, DriverRequest, WorkerConfig } from "./protocol.js";
import { SuiteResults } from "./suite-results.js";

/** The driver ends a run that has stalled. This only bounds one that never stops making progress. */
const A_DAY = 86_400;

export function workerConfigFor(
  { project, manifest, outputs }: ProbeCheckout,
  mode: WorkerConfig["mode"],
): WorkerConfig {
  const { stubs, vise, vitest, values } = manifest;
  return {
    root: project.root,
    stubs,
    keep: vise.keep,
    env: vitest?.env ?? {},
    serializers: values.serializers,
    inbox: outputs.inbox,
    mode,
  };
}

/** Runs test files in a fresh Vitest, in the manifest's environment. Without `files`, all that hold probes run. */
export async function driveVitest(
  checkout: ProbeCheckout,
  { purpose, recorded }: Pick<Plan, "purpose" | "recorded">,
  { files, only, traces }: Pick<DriverRequest, "files"> & Pick<WorkerConfig, "only" | "traces">,
): Promise<Fallible<SuiteResults>> {
  const { runner } = checkout;
  const isReplay = purpose === "replay";
  const { root = ".", config, env } = runner.manifest.vitest ?? {};
  const [requestFile, replyFile] = [runner.scratch.freshPath(), runner.scratch.freshPath()];
  const request: DriverRequest = {
    workerConfig: { ...workerConfigFor(checkout, isReplay ? "gate" : "record"), only, traces },
    files,
    known: [...new Set([...recorded.values()].flatMap(({ source }) => source?.file ?? []))],
    root: join(runner.root, root),
    config: config && join(runner.root, config),
    replyFile,
  };
  writeFileSync(requestFile, JSON.stringify(request));

  const words = [process.execPath, builtFile("driver.js"), requestFile].map(shellWord);
  const tail = new Tail();
  const command = { run: `exec ${words.join(" ")}`, timeout: A_DAY, env: { NODE_ENV: "test", ...env } };
  const ending = await runner.run(command, (_stream, bytes) => tail.add(bytes));
  const text = ifPresent(() => readFileSync(replyFile, "utf8"));
  if (!text) {
    const remedy = "make `vitest run` work";
    const failure = unlessSuccessful(ending, tail.text, remedy) ?? quoting(tail.text, "it exited early", remedy);
    return { failure: { ...failure, cause: `Vitest gave no result: ${failure.cause}` } };
  }
  const reply: DriverReply = JSON.parse(text);
  if (!("reports" in reply)) return { failure: repairable(reply.cause, reply.remedy) };
  return { seen: new SuiteResults(reply.reports, isReplay ? recorded : new Map()) };
}
