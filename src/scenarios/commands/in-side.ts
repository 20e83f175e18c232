// A command that needs a service, or writes artifacts in the tree, runs as a test does: in its side, which is then put back.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Side } from "../../compare/side.js";
import { portVariableOf } from "../../compare/sides/services.js";
import type { ProbeSpec } from "../../manifest/schema.js";
import { observeArtifacts } from "../../probes/command/artifacts.js";
import type { Ending } from "../../process/shell.js";
import { shellWord } from "../../text/shell-words.js";
import { ifPresent } from "../../util/files.js";

export interface InSide {
  run: string;
  seconds: number;
  env: Record<string, string>;
  stdin: string | undefined;
  /** The first takes the streams. */
  writable: readonly string[];
  readable: readonly string[];
}

export interface SideOutput {
  ending: Ending;
  streams: Record<"stdout" | "stderr", Buffer>;
  /** Undefined where one is missing, or is no plain file. */
  artifacts: Map<string, Buffer | undefined>;
  port: number | undefined;
}

/** A side runs one command at a time. */
const queues = new WeakMap<Side, Promise<unknown>>();

export function needsSide({ service, files }: ProbeSpec): boolean {
  return service !== undefined || files.length > 0;
}

export function runInSide(side: Side, spec: ProbeSpec, command: InSide): Promise<SideOutput> {
  const result = (queues.get(side) ?? Promise.resolve()).then(() => runNow(side, spec, command));
  queues.set(
    side,
    result.catch(() => {}),
  );
  return result;
}

async function runNow(
  side: Side,
  { service, files }: ProbeSpec,
  { run, stdin, ...command }: InSide,
): Promise<SideOutput> {
  const file = (name: string): string => join(command.writable[0] ?? "", name);
  const read = (name: string): Buffer => ifPresent(() => readFileSync(file(name))) ?? Buffer.alloc(0);
  const [stdout, stderr, port] = ["stdout", "stderr", "port"].map((name) => shellWord(file(name)));
  const input = shellWord(stdin?.replace(side.root, side.seen.root) ?? "/dev/null");
  const before =
    service === undefined ? "" : `export VISE_PORT=$${portVariableOf(service)}; echo $VISE_PORT >${port}; `;
  const restore = await side.checkpoint();
  try {
    const line = `${before}/bin/sh -c ${shellWord(run)} <${input} >${stdout} 2>${stderr}`;
    const { ending } = await side.run({ ...command, run: line, withServices: service !== undefined });
    const artifacts = new Map<string, Buffer | undefined>(files.map((path) => [path, undefined]));
    for (const path of files) {
      observeArtifacts(side.root, [path], (whole) => {
        artifacts.set(path, readFileSync(whole));
        return { hash: "", large: false };
      });
    }
    return {
      ending,
      streams: { stdout: read("stdout"), stderr: read("stderr") },
      artifacts,
      port: Number(String(read("port"))) || undefined,
    };
  } finally {
    await restore();
  }
}
