import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ifPresent } from "../files.js";
import { Tail } from "../observe/capture.js";
import { quoting, unlessSuccessful } from "../observe/endings.js";
import type { Lab } from "../observe/lab.js";
import { shellWord } from "../text/shell-words.js";
import { repairable } from "../verdict/failure.js";
import type { Attempt } from "../verdict/runs.js";
import { builtFile } from "../version.js";
import type { Briefing, DriverReply, DriverRequest, FileReport } from "./protocol.js";

/** The driver ends a run that has stalled. This only bounds one that never stops making progress. */
const A_DAY = 86_400;

export function briefingFor({ root, manifest, spool }: Lab, mode: Briefing["mode"]): Briefing {
  const { stubs, vise, vitest } = manifest;
  return { root, stubs, keep: vise.keep, env: vitest?.env ?? {}, inbox: spool.inbox, mode };
}

/** Runs test files in a fresh Vitest, in the pinned environment. */
export async function driveVitest(
  lab: Lab,
  wanted: Pick<DriverRequest, "briefing" | "files" | "known">,
): Promise<Attempt<FileReport[]>> {
  const { root = ".", config, env } = lab.manifest.vitest ?? {};
  const [requestFile, replyFile] = [lab.scratch.freshPath(), lab.scratch.freshPath()];
  const request: DriverRequest = {
    ...wanted,
    root: join(lab.root, root),
    config: config && join(lab.root, config),
    replyFile,
  };
  writeFileSync(requestFile, JSON.stringify(request));

  const words = [process.execPath, builtFile("driver.js"), requestFile].map(shellWord);
  const tail = new Tail();
  const command = { run: `exec ${words.join(" ")}`, timeout: A_DAY, env: { NODE_ENV: "test", ...env } };
  const ending = await lab.run(command, (_stream, bytes) => tail.add(bytes));
  const text = ifPresent(() => readFileSync(replyFile, "utf8"));
  if (!text) {
    const remedy = "make `vitest run` work";
    const failure = unlessSuccessful(ending, tail.text, remedy) ?? quoting(tail.text, "it exited early", remedy);
    return { failure: { ...failure, cause: `Vitest gave no result: ${failure.cause}` } };
  }
  const reply: DriverReply = JSON.parse(text);
  return "reports" in reply ? { seen: reply.reports } : { failure: repairable(reply.cause, reply.remedy) };
}
