// From differences to what a person reads. One mistake shows in many tests, and is told once.

import { A_SCREENFUL, textDiff } from "../diff/contents.js";
import { firstDifference } from "../diff/pieces.js";
import { clip, countOf } from "../text/phrases.js";
import type { Gravity } from "./causes/cause.js";
import { type ChangedPart, KEY_ORDER } from "./changed-parts.js";
import type { Difference } from "./differences.js";
import { printValue } from "./print-value.js";
import { isComposite, isLiteral, type Value } from "./trace.js";

export interface TestFinding {
  test: { file: string; line: number; title: string; variation?: string };
  /** The statement of the test. */
  input: string;
  /** What was observed, where that is not the statement's own result. */
  observed?: string;
  old: string;
  new: string;
  diff: string;
  /** How many other tests show the same. */
  others: number;
  gravity: Gravity;
}

const MOST_PARTS = 6;
const WIDTH = 200;
const ABSENT = "(none)";

const LABELS: Readonly<Record<Difference["boundary"], (name: string) => string>> = {
  result: (name) => name,
  argument: (name) => `${name}, after the call`,
  callback: (name) => `the arguments of ${name}`,
  state: (name) => `${name}, as the test ends`,
  response: (name) => `the response to ${name}`,
  page: () => "the page",
  request: (name) => `the request ${name}`,
  sql: () => "SQL",
  command: (name) => `the command ${name}`,
  output: (name) => name,
  file: (name) => `the file ${name}`,
  order: (name) => `the order of ${name}`,
  outcome: () => "the test itself",
};

/** Each finding has a change that no earlier one shows. */
export function findingsOf(differences: readonly Difference[]): TestFinding[] {
  const byChange = new Map<string, Set<string>>();
  const told: { difference: Difference; tests: Set<string> }[] = [];
  for (const difference of differences.toSorted(byPlace)) {
    const changes = changesOf(difference);
    const tests = changes.some((change) => !byChange.has(change)) ? new Set<string>() : undefined;
    if (tests) told.push({ difference, tests });
    for (const change of changes) {
      const known = byChange.get(change) ?? tests ?? new Set();
      byChange.set(change, known.add(difference.scenario.id));
    }
  }
  return told.map(({ difference, tests }) => findingOf(difference, tests.size - 1));
}

/** Tests before hooks, since a test says more. The sort is stable, so a scenario's differences keep their order. */
function byPlace({ scenario: a }: Difference, { scenario: b }: Difference): number {
  const rank = Number(a.role !== "test") - Number(b.role !== "test");
  return rank || Number(a.file > b.file) - Number(a.file < b.file) || a.line - b.line;
}

export function changesOf(difference: Difference): string[] {
  return difference.parts.map((part) => changeOf(part, difference));
}

/** What two parts share if one mistake made both: the last name in their path, and the way in which they changed. */
function changeOf({ path, old, new: now }: ChangedPart, { boundary, name }: Difference): string {
  const [before, after] = [multilineOf(old), multilineOf(now)];
  const isText = before !== undefined && after !== undefined;
  if (isText) return changedRows(before, after).join("\n");
  // An assertion about `response.body.id` sees a part that the response has shown.
  const whole = /^[\w$]+(\.[\w$]+)+$/.test(name) ? name + path : path;
  const last = /\[".*"\]$|[^.[\]]+$/.exec(whole.replace(/\[\d+\]/g, ""))?.[0];
  const place = last ?? (boundary === "outcome" ? printValue(now ?? null) : name.replace(/\(.*/s, ""));
  return `${place} ${typeOf(old)} ${typeOf(now)}`;
}

function typeOf(value: Value | undefined): string {
  return value === undefined ? "none" : value === null ? "null" : typeof value;
}

/** An argument is observed only where the call has changed it. */
function withUnchanged(part: ChangedPart): ChangedPart {
  const unchanged = { literal: "(as it was given)" };
  return part.path === "" ? { path: "", old: part.old ?? unchanged, new: part.new ?? unchanged } : part;
}

function findingOf(difference: Difference, others: number): TestFinding {
  const { scenario, boundary, name, step, variation } = difference;
  const parts = boundary === "argument" ? difference.parts.map(withUnchanged) : difference.parts;
  const changes = changesOf(difference);
  // The rows of a list often all change alike.
  const shown = parts
    .filter(({ path }, at) => !/\]\./.test(path) || changes.indexOf(changes[at] ?? "") === at)
    .slice(0, MOST_PARTS);
  const observed = LABELS[boundary](name);
  const lines = (side: "old" | "new"): string => parts.map((part) => `${lineOf(part.path, part[side])}\n`).join("");
  const more = parts.length > shown.length ? [`… and ${countOf(parts.length - shown.length, "more part")}`] : [];
  return {
    test: { file: scenario.file, line: step.line, title: scenario.title, ...(variation && { variation }) },
    input: step.code,
    ...(observed !== step.code && { observed }),
    old: lines("old"),
    new: lines("new"),
    diff: [...shown.flatMap(rowsOf), ...more].join("\n"),
    others,
    gravity: gravityOf(difference),
  };
}

function gravityOf({ boundary, parts }: Difference): Gravity {
  const throws = (value: Value | undefined): boolean => isComposite(value) && /throws|rejects/.test(value.kind ?? "");
  const isOrder = ({ old }: ChangedPart): boolean => isLiteral(old) && old.literal.startsWith(KEY_ORDER);
  if (boundary === "outcome" || parts.some((part) => throws(part.new) && !throws(part.old))) return "crash";
  if (boundary === "order" || parts.every(isOrder)) return "order";
  return parts.every(({ path }) => path.endsWith(".message")) ? "message" : "value";
}

function rowsOf({ path, old, new: now }: ChangedPart): string[] {
  const [before, after] = [multilineOf(old), multilineOf(now)];
  if (before !== undefined && after !== undefined) return textDiff(nameOf(path) || "text", before, after, A_SCREENFUL);
  const [removed, added] = aroundFirstChange(textOf(old), textOf(now));
  const lead = path && `${nameOf(path)}: `;
  return [`- ${lead}${removed}`, `+ ${lead}${added}`];
}

function changedRows(before: string, after: string): string[] {
  return textDiff("", before, after, A_SCREENFUL)
    .filter((row) => /^[-+]/.test(row))
    .map((row) => row.replace(/\s+/g, " "));
}

function aroundFirstChange(old: string, now: string): string[] {
  const same = firstDifference(old, now);
  const start = Math.max(old.length, now.length) > WIDTH ? Math.max(0, same - WIDTH / 4) : 0;
  return [old, now].map((text) => (start > 0 ? "…" : "") + clip(text.slice(start), WIDTH).replace(/\n\s*/g, " "));
}

function multilineOf(value: Value | undefined): string | undefined {
  const text = isLiteral(value) ? value.literal : value;
  return typeof text === "string" && text.trimEnd().includes("\n") ? text : undefined;
}

function lineOf(path: string, value: Value | undefined): string {
  return (path && `${nameOf(path)}: `) + (multilineOf(value) ?? textOf(value));
}

function nameOf(path: string): string {
  return path.replace(/^\./, "");
}

function textOf(value: Value | undefined): string {
  return value === undefined ? ABSENT : printValue(value);
}
