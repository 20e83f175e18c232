// Which removed probe is which added one. A move is only a way to show two changes: both still need the operator.

import type { Declaration } from "../model/baseline.js";
import { contentsOf, formOf, type Observation } from "../model/observation.js";
import { listOf } from "../text/phrases.js";
import { isCommonResult } from "./common-results.js";

export interface Move {
  from: string;
  to: string;
}

interface Entry extends Declaration {
  rules?: number;
  /** Absent for a probe that has not run. */
  observation?: Observation | undefined;
}

/** What a probe can be known by. A trait that is undefined matches nothing. */
interface Traits {
  id: string;
  /** Its test file. */
  file: string;
  fileName: string;
  /** Its suites, or the id of the [[probe]] or [[calls]] that it is a case of. */
  suite: string;
  /** The rest of its id, less the path of its case. */
  title: string;
  caseName: string;
  caseContent: string;
  /** Unless unrelated probes are likely to share it. */
  result: string | undefined;
  /** The same, unless it is a case or a call: another input with the same result is another probe. */
  resultOfNoCase: string | undefined;
}

type Likeness = readonly (keyof Traits)[];

/** The surest first. Names come before results, so that two probes whose results were swapped do not look unchanged. */
const BY_NAME: readonly Likeness[] = [
  ["file", "suite", "title", "caseName", "caseContent"], // A folder of cases moved.
  ["file", "suite", "title", "caseContent"], // A case was renamed.
  ["fileName", "suite", "title", "caseName", "caseContent"], // A test file moved.
  ["suite", "title", "caseName", "caseContent"], // A test file was renamed.
  ["file", "title", "caseName", "caseContent"], // A suite was renamed.
  ["file", "suite", "title", "caseName"], // A case moved, and was edited.
];
const BY_RESULT: readonly Likeness[] = [
  ["title", "caseName", "caseContent", "result"], // Its file and its suite were both renamed.
  ["file", "suite", "resultOfNoCase"], // Its own title changed.
];

/** Pairs ids that only `before` has with ids that only `after` has. Where there is a doubt, it pairs neither. */
export function findMoves(before: ReadonlyMap<string, Entry>, after: ReadonlyMap<string, Entry>): Move[] {
  const [removed, added] = [onlyIn(before, after), onlyIn(after, before)];
  if (removed.length === 0 || added.length === 0) return [];
  const [gone, come] = [traitsById(removed), traitsById(added)];
  const moves: Move[] = [];
  const homes = new Map<string, string>();
  const pair = (was: Traits, now: Traits): void => {
    moves.push({ from: was.id, to: now.id });
    homes.set(homeOf(was), homeOf(now));
    gone.delete(was.id);
    come.delete(now.id);
  };
  const pairBy = (oldKey: KeyOf<Traits>, newKey = oldKey): void => {
    for (const [olds, news] of matching(gone.values(), come.values(), oldKey, newKey)) pairByEnding(olds, news, pair);
  };

  // Newer rules give some cases of `probe.each` other ids, and keep their order.
  const [older, newer] = [
    removed.filter(([, { rules }]) => rules === 1),
    added.filter(([, { rules = 1 }]) => rules > 1),
  ];
  for (const [olds, news] of matching(older, newer, wholeValueOf, wholeValueOf)) {
    for (const [at, [id]] of olds.entries()) {
      const [was, now] = [gone.get(id), come.get(news[at]?.[0] ?? "")];
      if (was && now && was.suite === now.suite) pair(was, now);
    }
  }
  for (const likeness of BY_NAME) pairBy(keyBy(likeness));
  // A title that several moved suites have goes where its neighbours went.
  const own = keyBy(["title", "caseName", "caseContent"]);
  pairBy(
    (was) => `${homes.get(homeOf(was))}${own(was)}`,
    (now) => `${homeOf(now)}${own(now)}`,
  );
  for (const likeness of BY_RESULT) pairBy(keyBy(likeness));
  return moves;
}

/** "cases → fixtures": what changed in the ids, each change once. */
export function routesOf(moves: readonly Move[], most = 10): string {
  const routes = moves.map((move) => {
    const [from, to] = [stepsOf(move.from), stepsOf(move.to)];
    while (from.length > 1 && to.length > 1 && from.at(-1) === to.at(-1)) {
      from.pop();
      to.pop();
    }
    return `${from.join("")} → ${to.join("")}`;
  });
  return listOf([...new Set(routes)], most);
}

type KeyOf<Item> = (item: Item) => string | undefined;

function onlyIn(these: ReadonlyMap<string, Entry>, those: ReadonlyMap<string, Entry>): [string, Entry][] {
  return [...these].filter(([id]) => !those.has(id));
}

function keyBy(likeness: Likeness): KeyOf<Traits> {
  return (traits) => {
    const values = likeness.map((name) => traits[name]);
    return values.includes(undefined) ? undefined : JSON.stringify(values);
  };
}

function homeOf({ file, suite }: Traits): string {
  return JSON.stringify([file, suite]);
}

/** The items of both sides, for each key that both have. */
function matching<Item>(
  olds: Iterable<Item>,
  news: Iterable<Item>,
  oldKey: KeyOf<Item>,
  newKey: KeyOf<Item>,
): [Item[], Item[]][] {
  const [left, right] = [groupedBy(olds, oldKey), groupedBy(news, newKey)];
  return [...left].flatMap(([key, items]): [Item[], Item[]][] => {
    const others = right.get(key);
    return others ? [[items, others]] : [];
  });
}

function groupedBy<Item>(items: Iterable<Item>, keyOf: KeyOf<Item>): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== undefined && !groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Probes that are alike are told apart by how their ids end, as `old/a/in.txt` and `old/b/in.txt` are. */
function pairByEnding(olds: Traits[], news: Traits[], pair: (was: Traits, now: Traits) => void, depth = 1): void {
  const [was, now] = [olds[0], news[0]];
  if (was && now && olds.length + news.length === 2) {
    pair(was, now);
    return;
  }
  const step = ({ id }: Traits): string | undefined => stepsOf(id).at(-depth)?.replace(SEPARATOR, "");
  for (const [left, right] of matching(olds, news, step, step)) pairByEnding(left, right, pair, depth + 1);
}

const SEPARATOR = /^(\/|:| > )/;

/** Each step but the first starts with its separator. */
function stepsOf(id: string): string[] {
  return id.split(/(?=\/|:| > )/);
}

function traitsById(entries: readonly [string, Entry][]): Map<string, Traits> {
  return new Map(entries.map(([id, entry]) => [id, traitsOf(id, entry)]));
}

function traitsOf(id: string, { source, deps, observation }: Entry): Traits {
  const file = source?.file ?? "";
  const own = source ? id.slice(`${file} > `.length) : id;
  const casePath = casePathOf(own, deps);
  const separator = source ? " > " : ":";
  const steps = (casePath ? own.replace(casePath, "\0") : own).split(separator);
  // "#1" says nothing without the title of its test. A call or a line may itself hold a colon.
  const titleAt = source ? (/^#\d+/.test(steps.at(-1) ?? "") ? -2 : -1) : Math.min(1, steps.length - 1);
  const isCase = casePath !== "" || (source ? source.case !== undefined : steps.length > 1);
  const isTelling = observation && contentsOf(observation).some(({ hash }) => !isCommonResult(hash));
  const result = isTelling ? resultOf(observation) : undefined;
  return {
    id,
    file,
    fileName: lastOf(file),
    suite: steps.slice(0, titleAt).join(separator),
    title: steps.slice(titleAt).join(separator),
    caseName: lastOf(casePath),
    caseContent: deps.get(casePath) ?? "",
    result,
    resultOfNoCase: isCase ? undefined : result,
  };
}

/** The input that the id names, or "". A matrix's values or a project may follow it. */
function casePathOf(name: string, deps: Entry["deps"]): string {
  if (deps.size === 0) return "";
  for (const { index, 0: separator } of name.matchAll(/:| > /g)) {
    const words = name.slice(index + separator.length).split(" ");
    for (; words.length > 0; words.pop()) if (deps.has(words.join(" "))) return words.join(" ");
  }
  return "";
}

function lastOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

function resultOf({ exit, stdout, stderr, value, files, tree }: Observation): string {
  const folders = [files, tree ?? []].map((folder) => [...folder].map(([path, { hash }]) => `${path} ${hash}`).sort());
  return JSON.stringify([exit, stdout?.hash, stderr?.hash, value?.hash, formOf(value), folders]);
}

function wholeValueOf([, { source, runHash, deps, observation }]: [string, Entry]): string | undefined {
  return (
    source &&
    observation?.value &&
    JSON.stringify([source.file, source.project, runHash, [...deps], resultOf(observation)])
  );
}
