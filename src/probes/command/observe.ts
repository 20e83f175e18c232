import { join } from "node:path";
import type { CommandProbe } from "../../manifest/expand.js";
import type { Content } from "../../model/observation.js";
import { canonical } from "../../model/paths.js";
import type { Run } from "../../model/run.js";
import { Capture, Tail } from "../../process/capture.js";
import type { CommandRunner } from "../../process/command-runner.js";
import { endingFailure } from "../../process/endings.js";
import type { Stream } from "../../process/launcher.js";
import { Services } from "../../process/services.js";
import type { Ending } from "../../process/shell.js";
import { captureLimit, OutputScrubber } from "../../run/output-scrubber.js";
import { observeTree } from "../../run/output-tree.js";
import type { OwnValues } from "../../scrub/rules.js";
import { clearArtifacts, observeArtifacts } from "./artifacts.js";

export interface ProbeContext {
  runner: CommandRunner;
  isTracked(path: string): boolean;
  onOutput?(stream: Stream, bytes: Buffer): void;
}

/** A run, with what was captured even where the run failed. `vise run` shows that. */
export type Execution = Run & { ending?: Ending; stdout?: Content; stderr?: Content };

/** Runs one probe outside a pass, with a service of its own if it needs one. */
export async function observeAlone(probe: CommandProbe, context: ProbeContext): Promise<Execution> {
  const services = new Services(context.runner);
  return observeProbe(probe, context, services).finally(() => services.stop());
}

export async function observeProbe(probe: CommandProbe, context: ProbeContext, services: Services): Promise<Execution> {
  const { runner } = context;
  const service = probe.service && (await services.ready(probe.service));
  const refused = service?.failure ?? clearArtifacts(runner.root, artifactPaths(probe), context.isTracked);
  if (refused) return { failure: refused };

  const [tmp, out] = [runner.scratch.freshFolder(), runner.scratch.freshFolder()];
  try {
    const execution = await execute(probe, context, { root: runner.root, tmp: [tmp, out], port: service?.port });
    return service?.failure ? { failure: service.failure } : execution;
  } finally {
    runner.scratch.discard(tmp);
    runner.scratch.discard(out);
  }
}

async function execute(probe: CommandProbe, { runner, onOutput }: ProbeContext, own: OwnValues): Promise<Execution> {
  const { spec, casePath } = probe;
  const { keep } = runner.manifest.vise;
  const [tmp = "", out = ""] = own.tmp;
  const env = {
    ...spec.env,
    VISE_OUT: out,
    ...(casePath !== undefined && { VISE_CASE: casePath }),
    ...(own.port !== undefined && { VISE_PORT: String(own.port) }),
  };
  const command = { run: spec.run, timeout: spec.timeout, env, stdin: spec.stdin && join(runner.root, spec.stdin) };
  const captures = { stdout: new Capture(captureLimit(spec, keep)), stderr: new Capture(captureLimit(spec, keep)) };
  const complaint = new Tail();
  const ending = await runner.runIn(tmp, command, (stream, bytes) => {
    captures[stream].add(bytes);
    if (stream === "stderr") complaint.add(bytes);
    onOutput?.(stream, bytes);
  });

  const scrubber = new OutputScrubber(spec, own, keep, (capture) => runner.outputs.take(capture));
  // Files first: sorted lines that differ only in their UUIDs get their order from the numbers given so far.
  const files = observeArtifacts(runner.root, artifactPaths(probe), (path) => scrubber.file(path));
  const tree = observeTree(out, scrubber);
  const streams = {
    stdout: scrubber.take(captures.stdout, "stdout"),
    stderr: scrubber.take(captures.stderr, "stderr"),
  };
  const failure = endingFailure(ending, complaint.text) ?? files.failure ?? tree.failure ?? scrubber.finish();
  if (failure) return { failure, ending, ...streams };
  const exit = ending.kind === "exited" ? ending.code : undefined;
  return { seen: { exit, ...streams, files: files.seen ?? new Map(), tree: tree.seen }, own, ending, ...streams };
}

function artifactPaths({ spec }: CommandProbe): string[] {
  return [...new Set(spec.files.map(canonical))].sort();
}
