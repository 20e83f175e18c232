// How a worker is started. Its own guards tell what a call tried; these stop what gets past them.

import { spawnSync } from "node:child_process";
import Module from "node:module";
import { builtFile } from "../../../util/build-info.js";
import { installedBubblewrap } from "../../../util/programs.js";
import type { WorkerSetup } from "./protocol.js";

export const HEAP_MIB = 1024;
/** Buffers are outside the heap. */
const DATA_KIB = 3 * 1024 * 1024;

/** Descriptor 4 closes when vise ends, however it ends, and a worker in an endless loop would not notice. */
const SCRIPT = `(read -r _ <&4; kill -s KILL 0) >/dev/null 2>&1 3>&- & ulimit -d ${DATA_KIB} 2>/dev/null; ulimit -c 0; exec "$@" 4>&-`;

const SANDBOX = [
  ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
  ...["--unshare-net", "--unshare-pid", "--unshare-ipc", "--die-with-parent"],
];

let bubblewrap: string | false | undefined;

/** The words to put before a command, so that it can write only these folders. Undefined where bubblewrap does not start. */
export function sandboxWords(writable: readonly string[], mounts: readonly string[] = []): string[] | undefined {
  bubblewrap ??= startingBubblewrap();
  const binds = writable.flatMap((path) => ["--bind", path, path]);
  return bubblewrap ? [bubblewrap, ...SANDBOX, ...binds, ...mounts, "--"] : undefined;
}

/** The words to put before a command that is not confined, but needs these mounts. */
export function mountingWords(mounts: readonly string[] = []): string[] {
  const program = mounts.length > 0 && installedBubblewrap();
  return program ? [program, "--dev-bind", "/", "/", ...mounts, "--"] : [];
}

function startingBubblewrap(): string | false {
  const bwrap = installedBubblewrap();
  return bwrap !== undefined && spawnSync(bwrap, [...SANDBOX, "--", "/bin/sh", "-c", ":"]).status === 0 && bwrap;
}

interface WorkerStart {
  /** Adds bubblewrap, where it starts. */
  bubblewrap?: boolean | undefined;
  mounts?: readonly string[] | undefined;
  env: Readonly<Record<string, string>>;
}

/** The arguments for `sh`. */
export function workerCommand(setup: WorkerSetup, { bubblewrap = false, mounts, env }: WorkerStart): string[] {
  const node = [process.execPath, "--no-warnings", `--max-old-space-size=${HEAP_MIB}`];
  // TypeScript is compiled, and traced, in one way on every version of Node.
  if (process.allowedNodeEnvironmentFlags.has("--experimental-strip-types")) node.push("--no-experimental-strip-types");
  const sandbox = setup.isConfined && bubblewrap ? sandboxWords([setup.folder], mounts) : undefined;
  // Yarn's loader for Plug'n'Play calls process.binding, which the permission model denies. bubblewrap stands in.
  const isModelUnusable = sandbox !== undefined && /\.pnp\.loader\.mjs/.test(env.NODE_OPTIONS ?? "");
  const command = [...node, ...permissionFlags(setup, isModelUnusable), builtFile("calls/worker.js")];
  return ["-c", SCRIPT, "sh", ...(sandbox ?? mountingWords(mounts)), ...command];
}

function permissionFlags({ isConfined, isCounted, folder, trace }: WorkerSetup, isModelUnusable: boolean): string[] {
  if (!isConfined) return [];
  if (isCounted || isModelUnusable) return ["--no-addons"];
  const model = process.allowedNodeEnvironmentFlags.has("--permission") ? "--permission" : "--experimental-permission";
  // Older versions of Node run the hook that instruments ES modules in a thread.
  const needsThread = trace && !("registerHooks" in Module);
  return [model, "--allow-fs-read=*", `--allow-fs-write=${folder}/*`, ...(needsThread ? ["--allow-worker"] : [])];
}
