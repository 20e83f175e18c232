import { join } from "node:path";
import { canonical } from "../layout.js";
import type { Probe } from "../manifest/expand.js";
import type { Content } from "../verdict/observation.js";
import type { Run } from "../verdict/runs.js";
import { captureArtifact, clearArtifacts } from "./artifacts.js";
import { Capture, Tail } from "./capture.js";
import { endingFailure } from "./endings.js";
import type { Lab } from "./lab.js";
import type { Stream } from "./shell/launcher.js";
import type { Ending } from "./shell/shell.js";

export interface ProbeContext {
  lab: Lab;
  isTracked(path: string): boolean;
  onOutput?(stream: Stream, bytes: Buffer): void;
}

/** A run, with what was captured even where the run failed. `vise run` shows that. */
export type Execution = Run & { ending?: Ending; stdout?: Content; stderr?: Content };

export async function observeProbe({ spec, casePath }: Probe, context: ProbeContext): Promise<Execution> {
  const { lab } = context;
  const { keep } = lab.manifest.vise;
  const artifacts = [...new Set(spec.files.map(canonical))];
  const refused = clearArtifacts(lab.root, artifacts, context.isTracked);
  if (refused) return { failure: refused };

  const captures = { stdout: new Capture(keep), stderr: new Capture(keep) };
  const complaint = new Tail();
  const env = casePath === undefined ? spec.env : { ...spec.env, VISE_CASE: casePath };
  const stdin = spec.stdin && join(lab.root, spec.stdin);
  const ending = await lab.run({ run: spec.run, timeout: spec.timeout, env, stdin }, (stream, bytes) => {
    captures[stream].add(bytes);
    if (stream === "stderr") complaint.add(bytes);
    context.onOutput?.(stream, bytes);
  });
  const streams = { stdout: lab.spool.take(captures.stdout), stderr: lab.spool.take(captures.stderr) };
  const failure = endingFailure(ending, complaint.text);
  if (failure) return { failure, ending, ...streams };

  const files = new Map<string, Content>();
  for (const path of artifacts) {
    const artifact = captureArtifact(lab.root, path, keep);
    if (artifact.failure) return { failure: artifact.failure, ending, ...streams };
    files.set(path, lab.spool.take(artifact.seen));
  }
  return { seen: { ...(ending.kind === "exited" && { exit: ending.code }), ...streams, files }, ending, ...streams };
}
