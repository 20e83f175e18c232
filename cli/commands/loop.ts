import { prune } from "../../src/loop/prune.js";
import { runLoop } from "../../src/loop/run.js";
import { loopStatus } from "../../src/loop/status.js";
import type { Answer, Invocation } from "../command.js";
import { loopOptionsOf, sinceOf } from "../loop/flags.js";
import { narrator, pruneLines, runLines, statusLines } from "../loop/render.js";

export default async function loopCommand(call: Invocation): Promise<Answer> {
  const { verb, has, value } = call;
  const { cwd = "." } = call.common;
  if (verb === "status") {
    const reply = await loopStatus({ cwd, all: has("all"), since: sinceOf(value("since")) });
    return { reply, stdout: () => statusLines(reply, has("all")) };
  }
  if (verb === "prune") {
    const reply = await prune({ cwd, force: has("force") });
    return { reply, stdout: () => pruneLines(reply) };
  }
  const reply = await runLoop(loopOptionsOf(call, narrator({ verbose: has("verbose"), reasoning: has("reasoning") })));
  return { reply, stdout: () => runLines(reply) };
}
