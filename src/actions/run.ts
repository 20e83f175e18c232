import { isUtf8 } from "node:buffer";
import { type CommandProbe, expandProbes } from "../manifest/expand.js";
import { selectIds } from "../manifest/select.js";
import { type Failure, misuse } from "../model/failure.js";
import type { Content } from "../model/observation.js";
import type { Run } from "../model/run.js";
import { observeAlone } from "../probes/command/observe.js";
import { Capture } from "../process/capture.js";
import type { Stream } from "../process/launcher.js";
import { type Envelope, envelope } from "../reply/envelope.js";
import { replying } from "../reply/errors.js";
import { type Outcome, observationReply, outcomeOf } from "../reply/outcome.js";
import type { CommonOptions } from "../run/options.js";
import { type Session, withSession } from "../run/session.js";
import { inert } from "../text/inert.js";
import { sorted } from "../text/order.js";
import { conclude } from "../verdict/judgment.js";
import { Passes } from "./passes.js";
import { SuitePasses } from "./suite-passes.js";

interface RunProbeOptions extends CommonOptions {
  id: string;
  onOutput?: ((stream: Stream, bytes: Buffer) => void) | undefined;
}

/** Besides these, each stream has `_size`, `_hash`, `_truncated`, and its text or `_base64`. */
export interface RunReply extends Envelope {
  probe: string;
  files: Record<string, string>;
}

const UNCOMPARED = "the output was not compared with the baseline";

/** Runs one probe as the gate would, and compares nothing. */
export function runProbe(options: RunProbeOptions): Promise<RunReply | Outcome> {
  return replying("run", () => withSession("run", options, (session) => runIn(session, options)));
}

async function runIn(session: Session, options: RunProbeOptions): Promise<RunReply | Outcome> {
  const { project, manifest } = session;
  const { id } = options;
  const inTestFile = manifest.vitest !== undefined && /^[^:]* > /.test(id);
  const inManifest = (): CommandProbe => pick(expandProbes(project.root, manifest), id);
  // A wrong id is worth hearing about before a long build.
  if (!inTestFile) inManifest();

  const passes = new Passes(session);
  await passes.setUp();
  if (passes.faults.size > 0) return failed(id, passes.faults);
  if (!inTestFile) return runCommand(session, inManifest(), options);

  const suite = new SuitePasses(passes, "record", new Map());
  const testimony = await suite.run("test file", id.split(" > ", 1));
  if (testimony) suite.admit(testimony, (other) => other === id);
  if (passes.faults.size > 0) return failed(id, passes.faults);
  pick(new Map([...suite.commands, ...suite.inProcess]), id);
  const command = suite.commands.get(id);
  return command ? runCommand(session, command, options) : showValue(session, passes.runs.get(id)?.[0], options);
}

function failed(id: string, faults: Iterable<readonly [string, Failure]>): Outcome {
  return outcomeOf("run", conclude(new Map([[id, "skipped"]]), new Map(faults)));
}

/** An in-process probe has no streams, so its value takes the place of stdout, and a tree is listed there. */
function showValue(session: Session, run: Run | undefined, { id, onOutput }: RunProbeOptions): RunReply | Outcome {
  if (!run?.seen) return failed(id, run ? [[id, run.failure]] : []);
  const { outputs } = session.runner;
  const { value, tree = new Map() } = run.seen;
  const text = (lines: string[]): Content => outputs.take(Capture.of(lines.join(""), session.manifest.vise.keep));
  const stdout = value ?? text(sorted(tree.keys()).map((path) => `${inert(path)}\n`));
  onOutput?.("stdout", outputs.read(stdout.hash) ?? Buffer.alloc(0));
  return {
    ...envelope("run", "proceed", UNCOMPARED),
    probe: id,
    files: observationReply(run.seen).tree ?? {},
    ...streamFields(session, "stdout", stdout),
    ...streamFields(session, "stderr", text([])),
  };
}

async function runCommand(
  session: Session,
  probe: CommandProbe,
  { id, onOutput }: RunProbeOptions,
): Promise<RunReply | Outcome> {
  const { runner, guard } = session;
  if (probe.problem) return failed(id, [[id, probe.problem]]);
  const isTracked = (path: string): boolean => guard.isTracked(path);
  const { seen, failure, ending, stdout, stderr } = await observeAlone(probe, { runner, isTracked, onOutput });
  const written = await guard.look();
  if (written.length > 0) return failed(id, [[id, guard.strayWrite(written)]]);

  // Exit 127 and death by signal cannot be frozen, but they are still how the probe ended.
  const exit = ending?.kind === "exited" && (seen || ending.code === 127) ? ending.code : undefined;
  const status = ending?.kind === "killed" ? 128 + ending.signal : exit;
  if (failure && status === undefined) return failed(id, [[id, failure]]);
  return {
    ...envelope("run", "proceed", failure?.cause ?? UNCOMPARED, status),
    probe: id,
    files: seen ? { ...observationReply(seen).tree, ...observationReply(seen).files } : {},
    ...streamFields(session, "stdout", stdout),
    ...streamFields(session, "stderr", stderr),
  };
}

function pick<Declared>(probes: ReadonlyMap<string, Declared>, id: string): Declared {
  const [first] = selectIds("run", [id], new Set(probes.keys()));
  const probe = probes.get(id);
  if (probe) return probe;
  throw misuse("run", `"${id}" names several cases or probes`, `name one, such as "${first}"`);
}

function streamFields({ runner }: Session, stream: Stream, content: Content | undefined): Record<string, unknown> {
  const bytes = (content && runner.outputs.read(content.hash)) ?? Buffer.alloc(0);
  return {
    [`${stream}_size`]: content?.size,
    [`${stream}_hash`]: content?.hash,
    [`${stream}_truncated`]: content?.large,
    ...(isUtf8(bytes) ? { [stream]: bytes.toString() } : { [`${stream}_base64`]: bytes.toString("base64") }),
  };
}
