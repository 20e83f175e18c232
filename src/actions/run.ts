import { isUtf8 } from "node:buffer";
import { expandProbes, type Probe } from "../manifest/expand.js";
import { selectIds } from "../manifest/select.js";
import { observeProbe } from "../observe/probe.js";
import type { Stream } from "../observe/shell/launcher.js";
import { type Envelope, envelope } from "../reply/envelope.js";
import { replying } from "../reply/errors.js";
import { type Outcome, observationReply, outcomeOf } from "../reply/outcome.js";
import { type Failure, misuse } from "../verdict/failure.js";
import { conclude } from "../verdict/judgment.js";
import type { Content } from "../verdict/observation.js";
import { strayWrite } from "../workspace/guard.js";
import type { CommonOptions } from "./options.js";
import { Passes } from "./passes.js";
import { type Session, withSession } from "./session.js";

interface RunProbeOptions extends CommonOptions {
  id: string;
  onOutput?: ((stream: Stream, bytes: Buffer) => void) | undefined;
}

/** Besides these, each stream has `_size`, `_hash`, `_truncated`, and its text or `_base64`. */
export interface RunReply extends Envelope {
  probe: string;
  files: Record<string, string>;
}

/** Runs one probe as the gate would, and compares nothing. */
export function runProbe(options: RunProbeOptions): Promise<RunReply | Outcome> {
  return replying("run", () => withSession("run", options, (session) => runIn(session, options)));
}

async function runIn(session: Session, { id, onOutput }: RunProbeOptions): Promise<RunReply | Outcome> {
  const { lab, guard, manifest } = session;
  const failed = (faults: Map<string, Failure>): Outcome =>
    outcomeOf("run", conclude(new Map([[id, "skipped"]]), faults));

  let probe = findProbe(session, id);
  const passes = new Passes(session);
  await passes.setUp();
  if (passes.faults.size > 0) return failed(passes.faults);
  if (manifest.setup) probe = findProbe(session, id);
  if (probe.problem) return failed(new Map([[id, probe.problem]]));

  const isTracked = (path: string): boolean => guard.isTracked(path);
  const { seen, failure, ending, stdout, stderr } = await observeProbe(probe, { lab, isTracked, onOutput });
  const written = await guard.look();
  if (written.length > 0) return failed(new Map([[id, strayWrite(written)]]));

  // Exit 127 and death by signal cannot be frozen, but they are still how the probe ended.
  const exit = ending?.kind === "exited" && (seen || ending.code === 127) ? ending.code : undefined;
  const status = ending?.kind === "killed" ? 128 + ending.signal : exit;
  if (failure && status === undefined) return failed(new Map([[id, failure]]));
  return {
    ...envelope("run", "proceed", failure?.cause ?? "the output was not compared with the baseline", status),
    probe: id,
    files: seen ? observationReply(seen).files : {},
    ...streamFields(session, "stdout", stdout),
    ...streamFields(session, "stderr", stderr),
  };
}

function findProbe({ project, manifest }: Session, id: string): Probe {
  const probes = expandProbes(project.root, manifest.probe);
  const [firstCase] = selectIds("run", [id], new Set(probes.keys()));
  const probe = probes.get(id);
  if (probe) return probe;
  throw misuse("run", `"${id}" has a probe for each case`, `name one, such as "${firstCase}"`);
}

function streamFields({ lab }: Session, stream: Stream, content: Content | undefined): Record<string, unknown> {
  const bytes = (content && lab.spool.read(content.hash)) ?? Buffer.alloc(0);
  return {
    [`${stream}_size`]: content?.size,
    [`${stream}_hash`]: content?.hash,
    [`${stream}_truncated`]: content?.large,
    ...(isUtf8(bytes) ? { [stream]: bytes.toString() } : { [`${stream}_base64`]: bytes.toString("base64") }),
  };
}
