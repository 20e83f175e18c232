import { spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { sandboxWords } from "../../../calls/confinement.js";
import { isAmong } from "../../../model/paths.js";
import { atExit } from "../../../process/at-exit.js";
import { Tail } from "../../../process/capture.js";
import { deadline } from "../../../process/deadline.js";
import { killGroup } from "../../../process/launcher.js";
import { shellWord } from "../../../text/shell-words.js";
import { builtFile } from "../../../util/build-info.js";
import type { ExampleSite } from "../example-source.js";
import { TOOLS } from "./tools.js";

export interface TestLimits {
  seconds: number;
  env: Readonly<Record<string, string | undefined>>;
}

export interface TestEnding {
  status: number | "timed-out";
  /** The end of both streams. */
  output: string;
}

/** Descriptor 3 closes when vise ends, however it ends. */
const WATCHED = `(read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" 2>&1 3>&-`;
/** A process that left the group may hold the pipe open. */
const LAST_OUTPUT_MS = 200;

export async function runTests(site: ExampleSite, script: string, { seconds, env }: TestLimits): Promise<TestEnding> {
  const { root, top, folder, signal } = site;
  signal?.throwIfAborted();
  const TMPDIR = join(folder, "tmp");
  mkdirSync(TMPDIR, { recursive: true });
  const PATH = [writeStandIns(folder), ...binFolders(root, top), env.PATH ?? process.env.PATH].join(delimiter);
  const child = spawn(
    "/bin/sh",
    ["-c", WATCHED, "sh", ...(sandboxWords([top, folder]) ?? []), "/bin/sh", "-c", script],
    {
      cwd: root,
      env: { ...env, PATH, TMPDIR, CI: "1", NO_COLOR: "1", npm_lifecycle_event: "test" },
      detached: true,
      stdio: ["ignore", "pipe", "ignore", "pipe"],
    },
  );

  const tail = new Tail();
  child.stdout?.on("data", (bytes: Buffer) => tail.add(bytes));
  const kill = (): void => killGroup(child.pid ?? 0);
  let isLate = false;
  const cancel = deadline(seconds * 1000, () => {
    isLate = true;
    kill();
  });
  const forgetExit = atExit(kill);
  signal?.addEventListener("abort", kill);
  try {
    const code = await new Promise<number | null>((resolve, reject) => {
      child.on("error", reject).on("close", resolve);
      child.on("exit", (code) => {
        cancel();
        kill();
        setTimeout(resolve, LAST_OUTPUT_MS, code).unref();
      });
    });
    signal?.throwIfAborted();
    return { status: isLate ? "timed-out" : (code ?? 1), output: tail.text };
  } finally {
    cancel();
    forgetExit();
    signal?.removeEventListener("abort", kill);
    for (const stream of child.stdio) stream?.destroy();
  }
}

function writeStandIns(folder: string): string {
  const bin = join(folder, "bin");
  mkdirSync(bin, { recursive: true });
  const standIn = [process.execPath, builtFile("calls/stand-in.cjs")].map(shellWord).join(" ");
  for (const name of TOOLS)
    writeFileSync(join(bin, name), `#!/bin/sh\nexec ${standIn} ${shellWord(bin)} ${name} "$@"\n`, { mode: 0o755 });
  return bin;
}

function binFolders(folder: string, top: string): string[] {
  const above = folder !== top && isAmong(folder, [top]) ? binFolders(dirname(folder), top) : [];
  return [join(folder, "node_modules/.bin"), ...above];
}
