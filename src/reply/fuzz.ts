import type { TestFinding } from "../compare/findings.js";
import { type Evidence, type Uncompared, verdictOf } from "../compare/verdict.js";
import { A_SCREENFUL, textDiff } from "../diff/contents.js";
import type { Refusal } from "../model/failure.js";
import type { Finding } from "../scenarios/target.js";
import { clip, countOf, listOf } from "../text/phrases.js";
import { type Envelope, envelope } from "./envelope.js";

export interface FuzzDifference {
  probe?: string;
  /** For a difference that a test shows. `line` is that of the statement which is the `input`. */
  test?: { file: string; line: number; title: string; variation?: string };
  /** What was observed, where that is not the input's own result. */
  observed?: string;
  /** How many other tests show the same. */
  other_tests?: number;
  input: string;
  old: string;
  new: string;
  diff: string;
}

/** Changed code that nothing compared. */
export interface FuzzPlace extends Uncompared {
  /** Such as `src/tax.js:4-6,9`. */
  place: string;
}

export interface FuzzReply extends Envelope {
  verdict: "clear" | "red" | "indeterminate";
  /** The old side's commit, once it is known. */
  since?: string;
  seed?: number;
  /** How many tests were compared as they are written, and how many parts of what they showed were noise. */
  tests: number;
  masked: number;
  /** How many variations of tests were compared. */
  variations: number;
  /** How many calls and cases of commands were compared. */
  inputs: number;
  differences: FuzzDifference[];
  out_of_contract: FuzzDifference[];
  not_compared: FuzzPlace[];
  accepted: FuzzPlace[];
  /** The changed style sheets, fonts and images that no scenario read. */
  assets: string[];
  /** The changed lines that have to be compared. `unreached` has those that were not, as FILE:LINE. */
  lines: { changed: number; reached: number; unreached: string[] };
  notes: string[];
  /** Nothing was compared, because nothing has changed. */
  unchanged?: true;
}

export interface Searched extends Pick<Evidence, "places" | "witnessed" | "accepted"> {
  since: string;
  seed: number;
  inputs: number;
  asWritten: {
    findings: readonly TestFinding[];
    tests: number;
    variations: number;
    masked: number;
    isUnsettled: boolean;
  };
  findings: readonly Finding[];
  notes: string[];
  strict: boolean;
  wasStopped: boolean;
}

/** The key of the refusal to fuzz where no code has changed. */
export const UNCHANGED = "@unchanged";

const MOST_DIFFERENCES = 20;
const MOST_FLAGS = 4;
const LONGEST_TEXT = 20_000;

export function fuzzReply(searched: Searched): FuzzReply {
  const { since, seed, inputs, asWritten, findings, strict, wasStopped } = searched;
  const listed = (isInContract: boolean): FuzzDifference[] =>
    findings
      .filter((finding) => finding.isInContract === isInContract)
      .slice(0, MOST_DIFFERENCES)
      .map(differenceOf);
  const found = [...asWritten.findings.map(differenceOfTest), ...listed(true)];
  const counted = [...found, ...(strict ? listed(false) : [])];
  const isComplete = !wasStopped && !asWritten.isUnsettled;
  const judged = verdictOf({ ...searched, differences: counted.length, isComplete });
  const unlisted = found.length - MOST_DIFFERENCES;
  const unknown = [...searched.accepted].filter((id) => !judged.ids.has(id));
  const facts = {
    ...{ verdict: judged.verdict, since, seed, tests: asWritten.tests, masked: asWritten.masked, inputs },
    variations: asWritten.variations,
    differences: found.slice(0, MOST_DIFFERENCES),
    out_of_contract: listed(false),
    not_compared: judged.notCompared.map(placeOf),
    accepted: judged.accepted.map(placeOf),
    assets: judged.assets,
    lines: judged.lines,
    notes: [
      ...searched.notes,
      ...(unlisted > 0
        ? [`this list leaves out ${countOf(unlisted, "more difference")}; fix these, and run again`]
        : []),
      ...unknown.map((id) => `${clip(id, 40)} accepts nothing: it is unknown, or its code has been edited since`),
    ],
  };
  const [first] = counted;
  if (first) {
    const what = first.test
      ? `${first.test.file}:${first.test.line}`
      : clip(first.input.replace(/\s*\n\s*/g, " "), 200);
    const detail = `${what} differs; undo that, or if it is intended, commit it and fuzz later changes with --since that commit`;
    return { ...envelope("fuzz", "revert", detail, 1), ...facts };
  }
  if (judged.verdict === "indeterminate")
    return { ...envelope("fuzz", "fix_probe", remedyFor(facts.not_compared, searched), 2), ...facts };
  const detail =
    judged.lines.changed > 0 ? "no difference was found" : "nothing that has changed can alter what the program did";
  return { ...envelope("fuzz", "proceed", detail), ...facts };
}

function remedyFor(open: readonly FuzzPlace[], { wasStopped, asWritten }: Searched): string {
  if (wasStopped) return "the search was interrupted; run it again";
  if (asWritten.isUnsettled)
    return "a test differed, but could not be run again; name its file in a test command after --";
  const places = listOf(open.map(({ place }) => place));
  const where = `it needs no assertion, but ${asWritten.tests > 0 ? "" : 'the "test" script must run it, and '}it must run on the old code too, so it may call only what both sides have`;
  const flags = open.length > MOST_FLAGS ? "--accept ID" : open.map(({ id }) => `--accept ${id}`).join(" ");
  return `write a test that reaches ${places} (${where}) and run again; where none can, a person reads the change and passes ${flags}`;
}

function placeOf({ id, file, lines, why }: Uncompared): FuzzPlace {
  const starts = lines.filter((line) => !lines.includes(line - 1));
  const ends = lines.filter((line) => !lines.includes(line + 1));
  const ranges = starts.map((start, at) => (start === ends[at] ? start : `${start}-${ends[at]}`));
  return { id, place: ranges.length > 0 ? `${file}:${ranges.join()}` : file, file, lines, why };
}

/** For a run that could not search. */
export function refusedReply({ key, failure }: Refusal): FuzzReply {
  const { cause, remedy, kind, output = [] } = failure;
  const facts = {
    tests: 0,
    masked: 0,
    variations: 0,
    inputs: 0,
    differences: [],
    out_of_contract: [],
    not_compared: [],
    accepted: [],
    assets: [],
    lines: { changed: 0, reached: 0, unreached: [] },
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
  variations,
  inputs,
  differences,
  out_of_contract,
  lines,
}: FuzzReply): string {
  if (since === undefined) return "FUZZ INDETERMINATE — nothing was compared";
  const count = differences.length || out_of_contract.length;
  const found = verdict === "red" ? countOf(count, "difference") : "no difference";
  const reached = lines.changed > 0 ? `; ${lines.reached}/${lines.changed} changed lines compared` : "";
  if (tests + inputs + count === 0 && verdict === "clear")
    return `FUZZ CLEAR — nothing had to be compared since ${since.slice(0, 7)}`;
  const ran = [
    ...(tests > 0 ? [countOf(tests, "test")] : []),
    ...(variations > 0 ? [`${variations.toLocaleString("en-US")} variations`] : []),
    ...(inputs > 0 || tests === 0 ? [`${inputs.toLocaleString("en-US")} inputs`] : []),
  ];
  return `FUZZ ${verdict.toUpperCase()} — ${found} in ${ran.join(", ").replace(/, (?!.*, )/, " and ")} since ${since.slice(0, 7)}${reached}`;
}

/** Where a difference shows, and on what. */
export function titleOf({ probe, test, input }: FuzzDifference): string {
  if (!test) return probe ? `${probe}: ${input}` : input;
  return `${test.file}:${test.line} ${JSON.stringify(test.title)}${test.variation ? `, with ${test.variation}` : ""}${input && `: ${input}`}`;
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
