// What one side did with an input, and how two of those differ.

import type { Gravity } from "../../compare/causes/cause.js";

export interface Answer {
  /** Such as "exit 0", "hangs" or "crashes with SIGSEGV". */
  ending: string;
  /** It hung or crashed, and so has no outputs. */
  isBroken: boolean;
  /** The streams and files that it wrote, by their names. */
  outputs: ReadonlyMap<string, string>;
}

const FRAMES = [
  // Python, with the source that it quotes
  /^ {2}File ".*", line .*\n(?: {4}.*\n)*|^ {2}\[Previous line repeated .*\n/gm,
  // Node's heading of an uncaught error
  /^\S.*:(?:\d+|<position>)\n.*\n[ \t]*\^+\n+/gm,
  // Node, Java, .NET and Ruby
  /^[ \t]+(?:at .*(?:\)|:(?:line )?\d+|<position>)(?: \{)?|from .*:in .*|\.\.\. \d+ more)\n/gm,
  /^\S+:(?:\d+|<position>):in [`'][^']*': /gm,
  // Go
  /^\S.*\n\t.*\.(?:go|s):.*\n/gm,
  // Rust
  /(?<= panicked) at \S+\.rs:\S+/g,
  // Shells and Perl
  /(?<=^\S+: )(?:line )?\d+: | at \S+\.p[lm] line \d+/gm,
];

/** A refactor renames and moves the functions in a trace, so only the error's message counts. */
export function withoutFrames(stderr: string): string {
  return FRAMES.reduce((rest, frame) => rest.replace(frame, ""), stderr);
}

export function writeAnswer({ ending, outputs }: Answer): string {
  return [...outputs].reduce(
    (written, [name, text]) => `${written}${written.endsWith("\n") ? "" : " (no newline)\n"}${name}:\n${text}`,
    `${ending}\n`,
  );
}

export function agree(one: Answer, other: Answer): boolean {
  return one.ending === other.ending && differingOutputs(one, other).length === 0;
}

/** What stays the same while an input that shows a fault is shrunk. */
export function symptomOf(old: Answer, now: Answer): string {
  if (now.isBroken) return now.ending;
  if (old.ending !== now.ending || errorOf(old) !== errorOf(now))
    return [old.ending, errorOf(old), now.ending, errorOf(now)].join();
  const kinds = differingOutputs(old, now).map((name) => name.replace(/\/.*/s, ""));
  return [now.ending, ...new Set(kinds)].join();
}

export function gravityOf(old: Answer, now: Answer): Gravity {
  if (now.isBroken || (errorOf(now) !== "" && errorOf(old) === "")) return "crash";
  return old.ending === now.ending && differingOutputs(old, now).join() === "stderr" ? "message" : "value";
}

/** Whether the new side says more, less or something else. Once inputs are shrunk, it tells faults apart. */
export function growthOf(old: Answer, now: Answer): number {
  return old.ending === now.ending ? Math.sign(linesIn(now) - linesIn(old)) : 0;
}

/** Inputs whose answers have a new shape have probably taken a new path. */
export function shapeOf(answer: Answer): string {
  return [answer.ending, errorOf(answer), answer.outputs.size, Math.ceil(Math.log2(linesIn(answer)))].join();
}

function differingOutputs({ outputs: one }: Answer, { outputs: other }: Answer): string[] {
  return [...new Set([...one.keys(), ...other.keys()])].filter((name) => one.get(name) !== other.get(name)).sort();
}

function errorOf({ outputs }: Answer): string {
  return (
    outputs
      .get("stderr")
      ?.match(/\b\w*(?:Error|Exception)\b|\bpanic/g)
      ?.at(-1) ?? ""
  );
}

function linesIn(answer: Answer): number {
  return writeAnswer(answer).split("\n").length;
}
