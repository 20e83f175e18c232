import { A_SCREENFUL, textDiff } from "../diff/contents.js";
import type { Refusal } from "../model/failure.js";
import { type Envelope, envelope } from "../reply/envelope.js";
import { clip, countOf } from "../text/phrases.js";
import type { Finding, ReachedLines } from "./target.js";

export interface FuzzDifference {
  probe?: string;
  input: string;
  old: string;
  new: string;
  diff: string;
}

export interface FuzzReply extends Envelope {
  verdict: "clear" | "red" | "indeterminate";
  /** The old side's commit, once it is known. */
  since?: string;
  seed?: number;
  /** How many inputs were compared. */
  inputs: number;
  differences: FuzzDifference[];
  out_of_contract: FuzzDifference[];
  /** The changed lines that can be measured. `unreached` has them as FILE:LINE. */
  lines: { changed: number; reached: number; unreached: string[] };
  notes: string[];
  /** Nothing was compared, because no code has changed. */
  unchanged?: true;
}

export interface Searched {
  since: string;
  seed: number;
  inputs: number;
  findings: readonly Finding[];
  lines: readonly ReachedLines[];
  notes: string[];
  strict: boolean;
  wasStopped: boolean;
}

/** The key of the refusal to fuzz where no code has changed. */
export const UNCHANGED = "@unchanged";

const MOST_DIFFERENCES = 20;
const LONGEST_TEXT = 20_000;

export function fuzzReply({
  since,
  seed,
  inputs,
  findings,
  lines: measured,
  notes,
  strict,
  wasStopped,
}: Searched): FuzzReply {
  const listed = (isInContract: boolean): FuzzDifference[] =>
    findings
      .filter((finding) => finding.isInContract === isInContract)
      .slice(0, MOST_DIFFERENCES)
      .map(differenceOf);
  const facts = {
    since,
    seed,
    inputs,
    differences: listed(true),
    out_of_contract: listed(false),
    lines: tally(measured),
    notes,
  };
  const [first] = [...facts.differences, ...(strict ? facts.out_of_contract : [])];
  if (first) {
    const detail = `${clip(first.input.replace(/\s*\n\s*/g, " "), 200)} differs; undo that, or if it is intended, commit it and fuzz later changes with --since that commit`;
    return { ...envelope("fuzz", "revert", detail, 1), verdict: "red", ...facts };
  }
  const doubt = doubtOf(facts, wasStopped);
  if (doubt) return { ...envelope("fuzz", "fix_probe", doubt, 2), verdict: "indeterminate", ...facts };
  const unreached = facts.lines.unreached.length;
  const detail =
    unreached > 0
      ? `no input reached ${countOf(unreached, "changed line")}, so check those another way`
      : "no difference was found";
  return { ...envelope("fuzz", "proceed", detail), verdict: "clear", ...facts };
}

/** For a run that could not search. */
export function refusedReply({ key, failure }: Refusal): FuzzReply {
  const { cause, remedy, kind, output = [] } = failure;
  const facts = { inputs: 0, differences: [], out_of_contract: [], lines: tally([]), notes: [...output] };
  const action = kind === "usage" ? "fix_invocation" : kind === "repairable" ? "fix_probe" : "human";
  return {
    ...envelope("fuzz", action, `${cause}; ${remedy}`, 2),
    verdict: "indeterminate",
    ...facts,
    ...(key === UNCHANGED && { unchanged: true }),
  };
}

export function fuzzHeadline({ verdict, since, inputs, differences, out_of_contract, lines }: FuzzReply): string {
  if (since === undefined) return "FUZZ INDETERMINATE — nothing was compared";
  const count = differences.length || out_of_contract.length;
  const found = verdict === "red" ? countOf(count, "difference") : "no difference";
  const reached = lines.changed > 0 ? `; ${lines.reached}/${lines.changed} changed lines reached` : "";
  return `FUZZ ${verdict.toUpperCase()} — ${found} in ${inputs.toLocaleString("en-US")} inputs since ${since.slice(0, 7)}${reached}`;
}

function doubtOf({ inputs, lines }: Pick<FuzzReply, "inputs" | "lines">, wasStopped: boolean): string | undefined {
  if (wasStopped) return "the search was interrupted; run it again";
  if (inputs === 0)
    return "no input could be compared, since each was forbidden or failed on the old side; name other functions with --module FILE, or another probe with --probe ID";
  if (lines.changed === 0 || lines.reached > 0) return undefined;
  return "no input reached a changed line; name the changed module with --module FILE, or add an example that reaches it";
}

function differenceOf({ probe, input, old, new: now }: Finding): FuzzDifference {
  const diff = textDiff("result", old, now, A_SCREENFUL).filter((row) => row !== "@@ result, line 1 @@");
  return {
    ...(probe !== undefined && { probe }),
    input,
    old: clip(old, LONGEST_TEXT),
    new: clip(now, LONGEST_TEXT),
    diff: diff.join("\n"),
  };
}

function tally(measured: readonly ReachedLines[]): FuzzReply["lines"] {
  const reached = new Map<string, boolean>();
  for (const [path, lines] of measured.flatMap((each) => [...each])) {
    for (const [line, didRun] of [...lines].sort(([a], [b]) => a - b))
      reached.set(`${path}:${line}`, didRun || reached.get(`${path}:${line}`) === true);
  }
  const unreached = [...reached].flatMap(([place, didRun]) => (didRun ? [] : place));
  return { changed: reached.size, reached: reached.size - unreached.length, unreached };
}
