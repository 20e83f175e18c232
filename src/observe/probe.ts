import { join } from "node:path";
import { canonical } from "../layout.js";
import type { Probe } from "../manifest/expand.js";
import type { OwnValues } from "../scrub/rules.js";
import type { Content } from "../verdict/observation.js";
import type { Run } from "../verdict/runs.js";
import { clearArtifacts, observeArtifacts } from "./artifacts.js";
import { Capture, Tail } from "./capture.js";
import { endingFailure } from "./endings.js";
import { captureLimit, Intake } from "./intake.js";
import type { Lab } from "./lab.js";
import { Services } from "./services.js";
import type { Stream } from "./shell/launcher.js";
import type { Ending } from "./shell/shell.js";
import { observeTree } from "./tree.js";

export interface ProbeContext {
  lab: Lab;
  isTracked(path: string): boolean;
  onOutput?(stream: Stream, bytes: Buffer): void;
}

/** A run, with what was captured even where the run failed. `vise run` shows that. */
export type Execution = Run & { ending?: Ending; stdout?: Content; stderr?: Content };

/** Runs one probe outside a pass, with a service of its own if it needs one. */
export async function observeAlone(probe: Probe, context: ProbeContext): Promise<Execution> {
  const services = new Services(context.lab);
  return observeProbe(probe, context, services).finally(() => services.stop());
}

export async function observeProbe(probe: Probe, context: ProbeContext, services: Services): Promise<Execution> {
  const { lab } = context;
  const service = probe.service && (await services.ready(probe.service));
  const refused = service?.failure ?? clearArtifacts(lab.root, artifactPaths(probe), context.isTracked);
  if (refused) return { failure: refused };

  const [tmp, out] = [lab.scratch.freshFolder(), lab.scratch.freshFolder()];
  try {
    const execution = await execute(probe, context, { root: lab.root, tmp: [tmp, out], port: service?.port });
    return service?.failure ? { failure: service.failure } : execution;
  } finally {
    lab.scratch.discard(tmp);
    lab.scratch.discard(out);
  }
}

async function execute(probe: Probe, { lab, onOutput }: ProbeContext, own: OwnValues): Promise<Execution> {
  const { spec, casePath } = probe;
  const { keep } = lab.manifest.vise;
  const [tmp = "", out = ""] = own.tmp;
  const env = {
    ...spec.env,
    VISE_OUT: out,
    ...(casePath !== undefined && { VISE_CASE: casePath }),
    ...(own.port !== undefined && { VISE_PORT: String(own.port) }),
  };
  const command = { run: spec.run, timeout: spec.timeout, env, stdin: spec.stdin && join(lab.root, spec.stdin) };
  const captures = { stdout: new Capture(captureLimit(spec, keep)), stderr: new Capture(captureLimit(spec, keep)) };
  const complaint = new Tail();
  const ending = await lab.runIn(tmp, command, (stream, bytes) => {
    captures[stream].add(bytes);
    if (stream === "stderr") complaint.add(bytes);
    onOutput?.(stream, bytes);
  });

  const intake = new Intake(spec, own, keep, (capture) => lab.spool.take(capture));
  // Files first: sorted lines that differ only in their UUIDs get their order from the numbers given so far.
  const files = observeArtifacts(lab.root, artifactPaths(probe), (path) => intake.file(path));
  const tree = observeTree(out, intake);
  const streams = { stdout: intake.take(captures.stdout, "stdout"), stderr: intake.take(captures.stderr, "stderr") };
  const failure = endingFailure(ending, complaint.text) ?? files.failure ?? tree.failure ?? intake.finish();
  if (failure) return { failure, ending, ...streams };
  const exit = ending.kind === "exited" ? ending.code : undefined;
  return { seen: { exit, ...streams, files: files.seen ?? new Map(), tree: tree.seen }, own, ending, ...streams };
}

function artifactPaths({ spec }: Probe): string[] {
  return [...new Set(spec.files.map(canonical))].sort();
}
