import { join } from "node:path";
import { caseVariables } from "../../manifest/cases.js";
import type { CommandProbe } from "../../manifest/expand.js";
import { canonical } from "../../model/paths.js";
import type { Run } from "../../model/run.js";
import { Capture, Tail } from "../../process/capture.js";
import { endingFailure, NOT_FOUND } from "../../process/endings.js";
import type { Services } from "../../process/services.js";
import { captureLimit, OutputScrubber } from "../../run/output-scrubber.js";
import { observeTree } from "../../run/output-tree.js";
import type { Plan } from "../../run/plan.js";
import type { ProbeCheckout } from "../../run/probe-checkout.js";
import type { OwnValues } from "../../scrub/rules.js";
import { clearArtifacts, observeArtifacts } from "./artifacts.js";

/** As much of a checkout as one command needs. */
export interface CommandContext extends Pick<ProbeCheckout, "runner" | "outputs"> {
  guard: Pick<ProbeCheckout["guard"], "isTracked">;
}

/** Runs one command, and observes its exit code, streams, artifacts and VISE_OUT. */
export async function execute(
  probe: CommandProbe,
  context: CommandContext,
  services: Services,
  onOutput?: Plan["onOutput"],
): Promise<Run> {
  const { runner, guard } = context;
  const service = probe.service && (await services.ready(probe.service));
  const refused =
    service?.failure ?? clearArtifacts(runner.root, artifactPaths(probe), (path) => guard.isTracked(path));
  if (refused) return { failure: refused };

  const [tmp, out] = [runner.scratch.freshFolder(), runner.scratch.freshFolder()];
  try {
    const run = await executeIn({ root: runner.root, tmp: [tmp, out], port: service?.port }, probe, context, onOutput);
    return service?.failure ? { failure: service.failure } : run;
  } finally {
    runner.scratch.discard(tmp);
    runner.scratch.discard(out);
  }
}

async function executeIn(
  own: OwnValues,
  probe: CommandProbe,
  { runner, outputs }: CommandContext,
  onOutput: Plan["onOutput"],
): Promise<Run> {
  const { spec } = probe;
  const { keep } = runner.manifest.vise;
  const [tmp = "", out = ""] = own.tmp;
  const env = {
    ...spec.env,
    VISE_OUT: out,
    ...caseVariables(probe),
    ...(own.port !== undefined && { VISE_PORT: String(own.port) }),
  };
  const command = { run: spec.run, timeout: spec.timeout, env, stdin: spec.stdin && join(runner.root, spec.stdin) };
  const captures = { stdout: new Capture(captureLimit(spec, keep)), stderr: new Capture(captureLimit(spec, keep)) };
  const stderrTail = new Tail();
  const ending = await runner.runIn(tmp, command, (stream, bytes) => {
    captures[stream].add(bytes);
    if (stream === "stderr") stderrTail.add(bytes);
    onOutput?.(stream, bytes);
  });

  const scrubber = new OutputScrubber({ ...spec, rules: probe.rules }, own, keep, (capture) => outputs.take(capture));
  const observed = (paths: string[]) => observeArtifacts(runner.root, paths, (path) => scrubber.file(path));
  // Files first: sorted lines that differ only in their UUIDs get their order from the numbers given so far.
  const files = observed(artifactPaths(probe));
  const tree = observeTree(out, scrubber, probe.rules);
  const streams = {
    stdout: scrubber.take(captures.stdout, "stdout"),
    stderr: scrubber.take(captures.stderr, "stderr"),
  };
  const failure =
    endingFailure(ending, stderrTail.text, spec.expect?.exit) ?? files.failure ?? tree.failure ?? scrubber.finish();
  const exit = ending.kind === "exited" ? ending.code : ending.kind === "killed" ? 128 + ending.signal : undefined;
  if (!failure) return { seen: { exit, ...streams, files: files.seen ?? new Map(), tree: tree.seen }, own };
  if (exit === undefined) return { failure };
  const written = files.seen ?? new Map(artifactPaths(probe).flatMap((path) => [...(observed([path]).seen ?? [])]));
  const aborted = ending.kind === "killed" || exit === NOT_FOUND;
  return { failure, unfrozen: { exit, ...streams, files: written }, aborted };
}

function artifactPaths({ spec }: CommandProbe): string[] {
  return [...new Set(spec.files.map(canonical))].sort();
}
