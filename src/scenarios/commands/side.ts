// Runs a probe's command in one of the two trees.

import { existsSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import type { Side } from "../../compare/side.js";
import { instrumented } from "../../coverage/instrument.js";
import { sandboxWords } from "../../languages/javascript/calls/confinement.js";
import type { ProbeSpec } from "../../manifest/schema.js";
import { CURRENT_RULES } from "../../model/rules.js";
import { Capture } from "../../process/capture.js";
import type { CommandRunner } from "../../process/command-runner.js";
import type { Ending } from "../../process/shell.js";
import { OutputScrubber } from "../../run/output-scrubber.js";
import { observeTree } from "../../run/output-tree.js";
import { fromByteText } from "../../scrub/byte-text.js";
import { SCRUB_LIMIT } from "../../scrub/rules.js";
import { shellWord } from "../../text/shell-words.js";
import { MIB } from "../../util/files.js";
import { type Answer, withoutFrames } from "./answer.js";
import { needsSide, runInSide } from "./in-side.js";

/** 3 GiB of memory, a file of at least 1 GiB, and no core dump. */
const LIMITS = "ulimit -d 3145728 2>/dev/null; ulimit -f 2097152 2>/dev/null; ulimit -c 0";
const KEPT = 4 * MIB;
const CRASHES = ["SIGILL", "SIGTRAP", "SIGABRT", "SIGBUS", "SIGFPE", "SIGKILL", "SIGSEGV", "SIGXFSZ"] as const;

export interface CommandSide {
  side: Side;
  runner: CommandRunner;
  /** What bubblewrap needs to show the side's packages. */
  mounts: readonly string[];
}

export interface Invocation {
  spec: ProbeSpec;
  env: Record<string, string>;
  stdin: string | undefined;
  timeout: number;
  /** The folder that holds its case. */
  cases?: string;
  /** The folder into which the run writes its coverage, if it is measured. */
  coverage?: string;
  /** The paths that do not count, each with what stands for it. */
  masks: readonly (readonly [path: string, mask: string])[];
}

export async function answerOf(
  { side, runner, mounts }: CommandSide,
  { spec, env, stdin, timeout, cases, coverage, masks }: Invocation,
): Promise<Answer> {
  const { scratch, root } = runner;
  const [tmp, out] = [scratch.freshFolder(), scratch.freshFolder()];
  try {
    const writable = coverage ? [tmp, out, coverage] : [tmp, out];
    const own = coverage ? instrumented(spec.run, coverage) : spec.run;
    const command = { stdin, env: { ...spec.env, VISE_OUT: out, ...env } };
    const streams = { stdout: new Capture(SCRUB_LIMIT), stderr: new Capture(SCRUB_LIMIT) };
    const readable = cases && existsSync(cases) ? [cases] : [];
    const inSide = needsSide(spec)
      ? await runInSide(side, spec, { ...command, run: `${LIMITS}; ${own}`, seconds: timeout, writable, readable })
      : undefined;
    for (const name of inSide ? (["stdout", "stderr"] as const) : [])
      streams[name].add(inSide?.streams[name] as Buffer);
    const words = [...(sandboxWords(writable, mounts) ?? []), "/bin/sh", "-c", own];
    const run = `${LIMITS}; exec ${words.map(shellWord).join(" ")}`;
    const ending = describe(
      inSide?.ending ??
        (await runner.runIn(tmp, { ...command, run, timeout }, (stream, bytes) => streams[stream].add(bytes))),
    );
    if (!ending.startsWith("exit")) return { ending, isBroken: true, outputs: new Map() };

    const textOf = (capture: Capture): string => {
      const text = masks.reduce(
        (rest, [path, mask]) => rest.replaceAll(path, mask),
        fromByteText(capture.bytes.toString("latin1")),
      );
      return capture.truncated ? `${text}\n… ${capture.size} bytes, ${capture.finish()}` : text;
    };
    const scrub = [...new Set([...spec.scrub, "tmp", "stack"] as const)];
    const noise = { ...spec, scrub, rules: CURRENT_RULES } as const;
    const scrubber = new OutputScrubber(
      noise,
      { root: inSide ? side.seen.root : root, tmp: [inSide ? side.seen.tmp : tmp, out], port: inSide?.port },
      KEPT,
      (capture) => ({
        hash: "",
        large: capture.truncated,
        text: textOf(capture),
      }),
    );
    const tree = observeTree(out, scrubber, CURRENT_RULES);
    const printed = {
      stdout: scrubber.take(streams.stdout, "stdout").text ?? "",
      stderr: withoutFrames(scrubber.take(streams.stderr, "stderr").text ?? ""),
      VISE_OUT: tree.failure ? "cannot be observed" : "",
    };
    const outputs = new Map(Object.entries(printed).filter(([, text]) => text !== ""));
    for (const [name, { form, text = "" }] of tree.seen ?? [])
      outputs.set(join("VISE_OUT", name) + (form ? ` (${form})` : ""), text);
    for (const [path, bytes] of inSide?.artifacts ?? [])
      outputs.set(path, bytes ? (scrubber.take(Capture.of(bytes, SCRUB_LIMIT), "file").text ?? "") : "is missing\n");
    return { ending, isBroken: false, outputs };
  } finally {
    scratch.discard(tmp);
    scratch.discard(out);
  }
}

function describe(ending: Ending): string {
  if (ending.kind === "timed-out" || ending.kind === "held-pipe") return "hangs";
  if (ending.kind === "lost") return "is lost";
  // The shell and bubblewrap both report a signal as an exit code.
  const code = ending.kind === "killed" ? 128 + ending.signal : ending.code;
  const crash = CRASHES.find((name) => 128 + constants.signals[name] === code);
  return crash ? `crashes with ${crash}` : `exit ${code}`;
}
