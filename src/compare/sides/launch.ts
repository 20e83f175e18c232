// Runs one command of a side to its end, after its services.

import { writeFileSync } from "node:fs";
import { constants } from "node:os";
import { forOperator, Refusal } from "../../model/failure.js";
import { Tail } from "../../process/capture.js";
import { deadline } from "../../process/deadline.js";
import type { Ending, Shell } from "../../process/shell.js";
import { shellWord } from "../../text/shell-words.js";
import { KIB } from "../../util/files.js";
import type { SideCommand, SideEnding } from "../side.js";
import type { Mount } from "./sandbox.js";
import { type PlacedService, serviceRefusal, startingServices } from "./services.js";

const KEPT_BYTES = 64 * KIB;
/** For the sandbox itself, on a busy machine. */
const STARTING_SECONDS = 60;

export interface Launch extends Pick<SideCommand, "run" | "seconds" | "stop"> {
  /** The sandbox's words, if there is one. */
  words: readonly string[];
  cwd: string;
  env: Record<string, string>;
  services: readonly PlacedService[];
  servicesFolder: Mount;
  /** A free path. Many mounts would not fit in one argument. */
  script: string;
}

export async function launch(shell: Shell, request: Launch): Promise<SideEnding> {
  const { run, seconds, stop, words, cwd, env, services, servicesFolder, script } = request;
  const killed: Ending = { kind: "killed", signal: constants.signals.SIGTERM };
  if (stop?.aborted) return { ending: killed, output: "" };
  // The command has stdout for both streams, which leaves stderr for what happens before it starts.
  const lines = [
    `cd ${shellWord(cwd)} || exit`,
    ...startingServices(services, servicesFolder),
    "echo running >&2",
    `exec /bin/sh -c ${shellWord(run)} 2>&1`,
  ];
  writeFileSync(script, `exec ${[...words, "/bin/sh", "-c", lines.join("\n")].map(shellWord).join(" ")}\n`);

  const [output, complaints] = [new Tail(KEPT_BYTES), new Tail()];
  const stopper = new AbortController();
  const abort = (): void => stopper.abort();
  let [isRunning, isLate] = [false, false];
  let refusal: Refusal | undefined;
  let cancel = (): void => {};
  const after = (limit: number, act: () => void): void => {
    cancel();
    cancel = deadline(limit * 1000, act);
  };
  const fail = (at: number, what: string): void => {
    refusal ??= serviceRefusal(services, at, what, servicesFolder);
    abort();
  };
  const hear = (line: string): void => {
    const [event, which, code] = line.split(" ");
    const [at, limit = 0] = [Number(which), services[Number(which)]?.spec.timeout];
    if (isRunning) return;
    if (event === "starting") after(limit, () => fail(at, `was not ready after ${limit} s`));
    if (event === "exited") fail(at, `exited with code ${code}`);
    if (event === "unfound") fail(at, "has a ready command that was not found");
    if (event !== "running") return;
    isRunning = true;
    after(seconds, () => {
      isLate = true;
      abort();
    });
  };

  stop?.addEventListener("abort", abort);
  try {
    const timeout = services.reduce((sum, { spec }) => sum + spec.timeout, seconds + STARTING_SECONDS);
    const command = { run: `. ${shellWord(script)}`, cwd: "/", env, timeout, stop: stopper.signal };
    const ending = await shell.run(command, (stream, bytes) => {
      (stream === "stdout" ? output : complaints).add(bytes);
      if (stream === "stderr") for (const line of bytes.toString().split("\n")) hear(line);
    });
    if (refusal) throw refusal;
    if (!isRunning && !stop?.aborted) throw unstarted(complaints.text);
    return { ending: isLate ? { kind: "timed-out", seconds } : ending, output: output.text };
  } finally {
    cancel();
    stop?.removeEventListener("abort", abort);
  }
}

function unstarted(complaint: string): Refusal {
  const cause = `a command could not be started in its side: ${complaint.trim() || "no reason was given"}`;
  return new Refusal("@sandbox", forOperator(cause, "remove that cause, or pass --no-sandbox"));
}
