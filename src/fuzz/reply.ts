import type { TestFinding } from "../compare/findings.js";
import { A_SCREENFUL, textDiff } from "../diff/contents.js";
import type { Refusal } from "../model/failure.js";
import { type Envelope, envelope } from "../reply/envelope.js";
import { clip, countOf } from "../text/phrases.js";
import type { Finding, ReachedLines } from "./target.js";

export interface FuzzDifference {
  probe?: string;
  /** For a difference that a test shows. `line` is that of the statement which is the `input`. */
  test?: { file: string; line: number; title: string };
  /** What was observed, where that is not the input's own result. */
  observed?: string;
  /** How many other tests show the same. */
  other_tests?: number;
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
  /** How many tests were compared as they are written, and how many parts of what they showed were noise. */
  tests: number;
  masked: number;
  /** How many calls and cases of commands were compared. */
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
  asWritten: { findings: readonly TestFinding[]; tests: number; masked: number; isUnsettled: boolean };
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
  asWritten,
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
  const found = [...asWritten.findings.map(differenceOfTest), ...listed(true)];
  const unlisted = found.length - MOST_DIFFERENCES;
  const facts = {
    since,
    seed,
    tests: asWritten.tests,
    masked: asWritten.masked,
    inputs,
    differences: found.slice(0, MOST_DIFFERENCES),
    out_of_contract: listed(false),
    lines: tally(measured),
    notes:
      unlisted > 0
        ? [...notes, `this list leaves out ${countOf(unlisted, "more difference")}; fix these, and run again`]
        : notes,
  };
  const [first] = [...facts.differences, ...(strict ? facts.out_of_contract : [])];
  if (first) {
    const what = first.test
      ? `${first.test.file}:${first.test.line}`
      : clip(first.input.replace(/\s*\n\s*/g, " "), 200);
    const detail = `${what} differs; undo that, or if it is intended, commit it and fuzz later changes with --since that commit`;
    return { ...envelope("fuzz", "revert", detail, 1), verdict: "red", ...facts };
  }
  const doubt = doubtOf(facts, wasStopped, asWritten.isUnsettled);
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
  const facts = {
    tests: 0,
    masked: 0,
    inputs: 0,
    differences: [],
    out_of_contract: [],
    lines: tally([]),
    notes: [...output],
  };
  const action = kind === "usage" ? "fix_invocation" : kind === "repairable" ? "fix_probe" : "human";
  return {
    ...envelope("fuzz", action, `${cause}; ${remedy}`, 2),
    verdict: "indeterminate",
    ...facts,
    ...(key === UNCHANGED && { unchanged: true }),
  };
}

export function fuzzHeadline({
  verdict,
  since,
  tests,
  inputs,
  differences,
  out_of_contract,
  lines,
}: FuzzReply): string {
  if (since === undefined) return "FUZZ INDETERMINATE — nothing was compared";
  const count = differences.length || out_of_contract.length;
  const found = verdict === "red" ? countOf(count, "difference") : "no difference";
  const reached = lines.changed > 0 ? `; ${lines.reached}/${lines.changed} changed lines reached` : "";
  const ran = [
    ...(tests > 0 ? [countOf(tests, "test")] : []),
    ...(inputs > 0 || tests === 0 ? [`${inputs.toLocaleString("en-US")} inputs`] : []),
  ];
  return `FUZZ ${verdict.toUpperCase()} — ${found} in ${ran.join(" and ")} since ${since.slice(0, 7)}${reached}`;
}

/** Where a difference shows, and on what. */
export function titleOf({ probe, test, input }: FuzzDifference): string {
  if (!test) return probe ? `${probe}: ${input}` : input;
  return `${test.file}:${test.line} ${JSON.stringify(test.title)}${input && `: ${input}`}`;
}

function doubtOf(
  { tests, inputs, lines }: Pick<FuzzReply, "tests" | "inputs" | "lines">,
  wasStopped: boolean,
  isUnsettled: boolean,
): string | undefined {
  if (wasStopped) return "the search was interrupted; run it again";
  if (isUnsettled) return "a test differed, but could not be run again; name its file in a test command after --";
  if (inputs + tests === 0)
    return "no input could be compared, since each was forbidden or failed on the old side; name other functions with --module FILE, or another probe with --probe ID";
  if (lines.changed === 0 || lines.reached > 0) return undefined;
  return "no input reached a changed line; write a test that reaches the change, or name the changed module with --module FILE";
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

function differenceOfTest({ others, old, new: now, ...rest }: TestFinding): FuzzDifference {
  return { ...rest, other_tests: others, old: clip(old, LONGEST_TEXT), new: clip(now, LONGEST_TEXT) };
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
