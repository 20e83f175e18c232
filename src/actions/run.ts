import { isUtf8 } from "node:buffer";
import { baselineIfReadable } from "../baseline/load.js";
import { refuseMetrics, selectIds } from "../manifest/select.js";
import { type Failure, misuse } from "../model/failure.js";
import type { Content } from "../model/observation.js";
import type { Run } from "../model/run.js";
import { Capture } from "../process/capture.js";
import type { Stream } from "../process/launcher.js";
import { type Envelope, envelope } from "../reply/envelope.js";
import { replying } from "../reply/errors.js";
import { type Outcome, observationReply, outcomeOf } from "../reply/outcome.js";
import { declare, run } from "../run/engine.js";
import type { CommonOptions, ProgressEvent } from "../run/options.js";
import { type Plan, singlePass } from "../run/plan.js";
import type { Results } from "../run/results.js";
import { type Session, withSession } from "../run/session.js";
import { inert } from "../text/inert.js";
import { sorted } from "../text/order.js";
import { conclude } from "../verdict/judgment.js";

interface RunProbeOptions extends CommonOptions, Pick<Plan, "onOutput"> {
  id: string;
}

/** Besides these, each stream has `_size`, `_hash`, `_truncated`, and its text or `_base64`. */
export interface RunReply extends Envelope {
  probe: string;
  files: Record<string, string>;
}

const STAGE = "probe";

/** Runs one probe as the gate would, and compares nothing. */
export function runProbe(options: RunProbeOptions): Promise<RunReply | Outcome> {
  return replying("run", () => withSession("run", options, (session) => runIn(session, options)));
}

async function runIn(session: Session, { id, onOutput }: RunProbeOptions): Promise<RunReply | Outcome> {
  const inTestFile = session.manifest.vitest !== undefined && /^[^:]* > /.test(id);
  const recorded = baselineIfReadable(session.project.root)?.probes ?? new Map();
  // A wrong id is worth hearing about before a long build.
  refuseMetrics("run", [id], session.manifest);
  if (!inTestFile) requireOne(id, declare(session, recorded));

  // A progress bar that follows the output would erase its last line.
  const emit = (event: ProgressEvent): void => {
    if (event.type !== "progress" || event.stage !== STAGE) session.emit(event);
  };
  const results = await run(
    { ...session, emit },
    {
      purpose: "show",
      recorded,
      selects: (probe) => probe.id === id,
      sources: () => (inTestFile ? id.split(" > ", 1) : []),
      passes: [singlePass(STAGE)],
      onOutput,
    },
  );
  if (results.faults.size > 0) return failed(id, results.faults);
  requireOne(id, results);
  return replyOf(session, results.runs.get(id)?.[0], { id, onOutput });
}

function replyOf(session: Session, ran: Run | undefined, { id, onOutput }: RunProbeOptions): RunReply | Outcome {
  const shown = ran?.aborted ? ran.unfrozen : ran?.seen;
  if (!shown) return failed(id, ran?.failure ? [[id, ran.failure]] : []);
  const { outputs, manifest } = session;
  const { value, tree = new Map() } = ran?.seen ?? {};
  const text = (lines: string[]): Content => outputs.take(Capture.of(lines.join(""), manifest.vise.keep));

  // An in-process probe has no streams, so its value takes the place of stdout, and a tree is listed there.
  const stdout = shown.stdout ?? value ?? text(sorted(tree.keys()).map((path) => `${inert(path)}\n`));
  if (!shown.stdout) onOutput?.("stdout", outputs.read(stdout.hash) ?? Buffer.alloc(0));
  const hashes = ran?.seen && observationReply(ran.seen);
  return {
    ...envelope("run", "proceed", ran?.failure?.cause ?? "the output was not compared with the baseline", shown.exit),
    probe: id,
    files: { ...hashes?.tree, ...hashes?.files },
    ...streamFields(session, "stdout", stdout),
    ...streamFields(session, "stderr", shown.stderr ?? text([])),
  };
}

function failed(id: string, faults: Iterable<readonly [string, Failure]>): Outcome {
  return outcomeOf("run", conclude(new Map([[id, "skipped"]]), new Map(faults)));
}

function requireOne(id: string, { probes }: Results): void {
  const [first] = selectIds("run", [id], probes);
  if (!probes.has(id)) throw misuse("run", `"${id}" names several cases or probes`, `name one, such as "${first}"`);
}

function streamFields({ outputs }: Session, stream: Stream, content: Content): Record<string, unknown> {
  const bytes = outputs.read(content.hash) ?? Buffer.alloc(0);
  return {
    [`${stream}_size`]: content.size,
    [`${stream}_hash`]: content.hash,
    [`${stream}_truncated`]: content.large,
    ...(isUtf8(bytes) ? { [stream]: bytes.toString() } : { [`${stream}_base64`]: bytes.toString("base64") }),
  };
}
