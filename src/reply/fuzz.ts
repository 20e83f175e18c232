import { type Cause, GRAVITIES } from "../compare/causes/cause.js";
import type { TestFinding } from "../compare/findings.js";
import { type Evidence, type Uncompared, verdictOf } from "../compare/verdict.js";
import { A_SCREENFUL, textDiff } from "../diff/contents.js";
import { firstDifference } from "../diff/pieces.js";
import type { Refusal } from "../model/failure.js";
import type { Finding } from "../scenarios/target.js";
import { byTurns } from "../search/by-turns.js";
import { clip, countOf, listOf } from "../text/phrases.js";
import { append } from "../util/lists.js";
import { type Envelope, envelope } from "./envelope.js";

export interface FuzzDifference {
  /** Of its cause: what `--accept` takes, the lines as FILE:LINE, and the edit to the source as rows of a diff. */
  id?: string;
  at?: string[];
  edit?: string;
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

/** Changed code that nothing compared, or a cause that was accepted. */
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

type Compared = Pick<Evidence, "places" | "witnessed">;

export interface Searched extends Pick<FuzzReply, "tests" | "variations" | "masked" | "inputs" | "notes"> {
  since: string;
  seed: number;
  /** The first comparison, and the last, in which the old side had the causes that were found before. */
  first: Compared;
  last: Compared;
  causes: readonly (Cause & { tests: readonly TestFinding[]; findings: readonly Finding[] })[];
  outOfContract: readonly Finding[];
  /** The ids that a person gave, and the causes that were accepted. */
  accepted: ReadonlySet<string>;
  intended: readonly Cause[];
  isUnsettled: boolean;
  wasStopped: boolean;
}

/** The key of the refusal to fuzz where no code has changed. */
export const UNCHANGED = "@unchanged";

/** Every cause has one difference, however many causes there are. */
const MOST_DIFFERENCES = 20;
const MOST_FLAGS = 4;
const LONGEST_TEXT = 20_000;
const LEAD = 200;

export function fuzzReply(searched: Searched): FuzzReply {
  const { since, seed, tests, masked, variations, inputs, accepted, intended } = searched;
  const found = differencesOf(searched.causes);
  const evidence = { accepted, differences: found.length, isComplete: !searched.wasStopped && !searched.isUnsettled };
  const [whole, judged] = [verdictOf({ ...searched.first, ...evidence }), verdictOf({ ...searched.last, ...evidence })];
  const isKnown = (id: string): boolean =>
    whole.ids.has(id) || judged.ids.has(id) || intended.some((each) => each.id === id);
  const facts = {
    ...{ verdict: judged.verdict, since, seed, tests, masked, inputs, variations },
    differences: found.flatMap(({ isInContract, difference }) => (isInContract ? difference : [])),
    out_of_contract: [
      ...found.flatMap(({ isInContract, difference }) => (isInContract ? [] : difference)),
      ...searched.outOfContract.slice(0, MOST_DIFFERENCES).map(differenceOf),
    ],
    not_compared: judged.notCompared.map(placeOf),
    accepted: [...intended.map(placeOfCause), ...judged.accepted.map(placeOf)],
    assets: whole.assets,
    lines: whole.lines,
    notes: [
      ...searched.notes,
      ...(searched.wasStopped && found.length > 0 ? ["the run was interrupted, so there may be more causes"] : []),
      ...[...accepted]
        .filter((id) => !isKnown(id))
        .map((id) => `${clip(id, 40)} accepts nothing: it is unknown, or its code has been edited since`),
    ],
  };
  const { id, at = [] } = found[0]?.difference ?? {};
  if (id) {
    const detail = `the edit at ${listOf(at)} changes what the program does; undo it, or if it is intended, a person passes --accept ${id}`;
    return { ...envelope("fuzz", "revert", detail, 1), ...facts };
  }
  if (judged.verdict === "indeterminate")
    return { ...envelope("fuzz", "fix_probe", remedyFor(facts.not_compared, searched), 2), ...facts };
  const harmless = intended.length > 0 ? "nothing but the accepted edits" : "nothing that has changed";
  const none = intended.length > 0 ? "no other difference was found" : "no difference was found";
  const detail = judged.lines.changed > 0 ? none : `${harmless} can alter what the program did`;
  return { ...envelope("fuzz", "proceed", detail), ...facts };
}

/** Those of one cause stand together, and the gravest come first. */
function differencesOf(causes: Searched["causes"]): { difference: FuzzDifference; isInContract: boolean }[] {
  const lists = causes.map(({ id, at, edit, tests, findings }) =>
    [
      ...tests.map(({ gravity, ...test }) => ({ gravity, isInContract: true, shown: differenceOfTest(test) })),
      ...findings.map((finding) => ({ ...finding, shown: differenceOf(finding) })),
    ]
      .map(({ gravity, isInContract, shown }) => ({
        ...{ rank: GRAVITIES.indexOf(gravity), isInContract },
        difference: { id, at: at.map(({ file, line }) => `${file}:${line}`), edit, ...shown },
      }))
      .sort((a, b) => a.rank - b.rank),
  );
  const listed = new Set(
    byTurns(lists.flat(), ({ difference }) => difference.id).slice(0, Math.max(MOST_DIFFERENCES, lists.length)),
  );
  return lists
    .sort((a, b) => (a[0]?.rank ?? 0) - (b[0]?.rank ?? 0))
    .flatMap((list) => list.filter((each) => listed.has(each)));
}

function placeOfCause({ id, at }: Cause): FuzzPlace {
  const file = at[0]?.file ?? "";
  const lines = at.flatMap((place) => (place.file === file ? place.line : [])).sort((a, b) => a - b);
  return placeOf({ id, file, lines, why: "an intended change" });
}

/** The differences of each cause. One that is out of contract has none, unless it counts. */
export function byCause<Shown extends FuzzDifference>(differences: readonly Shown[]): [Shown, ...Shown[]][] {
  const causes = new Map<unknown, Shown[]>();
  for (const difference of differences) append(causes, difference.id ?? difference, difference);
  return [...causes.values()] as [Shown, ...Shown[]][];
}

function remedyFor(open: readonly FuzzPlace[], { wasStopped, isUnsettled, tests }: Searched): string {
  if (wasStopped) return "the search was interrupted; run it again";
  if (isUnsettled) return "a test differed, but could not be run again; name its file in a test command after --";
  const places = listOf(open.map(({ place }) => place));
  const where = `it needs no assertion, but ${tests > 0 ? "" : 'the "test" script must run it, and '}it must run on the old code too, so it may call only what both sides have`;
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
  const counted = (number: number, noun: string): string =>
    countOf(number, noun).replace(/^\d+/, number.toLocaleString("en-US"));
  const ran = [
    ...(tests > 0 ? [countOf(tests, "test")] : []),
    ...(variations > 0 ? [counted(variations, "variation")] : []),
    ...(inputs > 0 || tests === 0 ? [counted(inputs, "input")] : []),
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
    ...excerptsOf(old, now),
    diff: diff.join("\n"),
  };
}

function differenceOfTest({ others, ...rest }: Omit<TestFinding, "gravity">): FuzzDifference {
  return { ...rest, other_tests: others, ...excerptsOf(rest.old, rest.new) };
}

/** Long results are cut around the first place in which they differ. */
function excerptsOf(old: string, now: string): { old: string; new: string } {
  const same = firstDifference(old, now);
  const start = Math.max(old.length, now.length) > LONGEST_TEXT && same > LONGEST_TEXT / 2 ? same - LEAD : 0;
  const cut = (text: string): string => clip((start > 0 ? "…" : "") + text.slice(start), LONGEST_TEXT);
  return { old: cut(old), new: cut(now) };
}
