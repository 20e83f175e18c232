export const BUILT_IN_RULES = ["root", "tmp", "uuid", "timestamp", "duration", "port", "ansi", "stack"] as const;

export type BuiltIn = (typeof BUILT_IN_RULES)[number];
export type ScrubRule = BuiltIn | { pattern: string; with: string } | { json: string };

/** What a probe declares to be noise. */
export interface Noise {
  scrub: readonly ScrubRule[];
  sort: boolean;
}

/** What differs from one run to the next because vise chose it. */
export interface OwnValues {
  root: string;
  /** VISE_TMP, then VISE_OUT. */
  tmp: readonly string[];
  port?: number | undefined;
}

export type Mask = (path: readonly (string | number)[]) => boolean;

export const SCRUB_LIMIT = 64 * 1024 * 1024;

/** Unicode mode, so that a match never ends in the middle of a character. */
export function compilePattern(pattern: string): RegExp {
  return new RegExp(pattern, "gmu");
}

export function patternProblem(pattern: string): string | undefined {
  if (pattern === "") return "is empty";
  try {
    compilePattern(pattern);
    return undefined;
  } catch (error) {
    return `is not a JavaScript regular expression: ${String(error).split(": ").at(-1)?.toLowerCase()}`;
  }
}

export function jsonPathProblem(path: string): string | undefined {
  const steps = stepsOf(path);
  if (path === "") return "is empty";
  if (steps.includes("")) return "has an empty step; write it like data.items.*.id";
  if (steps[0] === "$") return "starts with $; begin with the first key, like data.id";
  if (/\[(\d+|\*)?\]/.test(path)) return "has brackets; write an index as a step, like items.0.id or items.*.id";
  if (steps.some((step) => step.includes("*") && step !== "*" && step !== "**")) {
    return "has * inside a key; * and ** stand for whole steps";
  }
  if (steps.at(-1) === "**") return "ends with **; end it with the key to mask, like **.id";
  return undefined;
}

/** The `json` rules as one predicate, or nothing if there are none. */
export function maskOf(rules: readonly ScrubRule[]): Mask | undefined {
  const wanted = rules.flatMap((rule) => (typeof rule === "object" && "json" in rule ? [stepsOf(rule.json)] : []));
  return wanted.length === 0 ? undefined : (path) => wanted.some((steps) => leadsTo(steps, path));
}

function stepsOf(path: string): string[] {
  return path.split(/(?<!\\)\./).map((step) => step.replaceAll("\\.", "."));
}

/** Wildcard matching that only ever returns to the latest `**`, so that several cost no more than one. */
function leadsTo(steps: readonly string[], path: readonly (string | number)[]): boolean {
  let step = 0;
  let depth = 0;
  let retry: { step: number; depth: number } | undefined;
  while (depth < path.length) {
    if (steps[step] === "**") {
      retry = { step: ++step, depth };
    } else if (steps[step] === "*" || steps[step] === String(path[depth])) {
      step++;
      depth++;
    } else if (retry) {
      step = retry.step;
      depth = ++retry.depth;
    } else {
      return false;
    }
  }
  return step === steps.length;
}
