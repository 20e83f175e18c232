import { appendFileSync, closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { ifPresent, MIB } from "../files.js";
import { JOURNAL } from "../layout.js";
import type { Counts } from "../verdict/judgment.js";

export interface JournalEntry {
  /** The command. */
  e: string;
  at: string;
  commit: string;
  dirty: boolean;
  verdict: string;
  counts: Partial<Counts> & Pick<Counts, "flaky">;
  lock: string;
  metrics?: Record<string, number> | undefined;
  flaky?: string[] | undefined;
  /** The first ids that failed, for `--bail` to try first. */
  failed?: string[] | undefined;
  settled?: string[] | undefined;
}

// Thousands of judgments, and the same cost however long the journal has grown.
const TAIL = 2 * MIB;

const entrySchema = v.looseObject({
  e: v.string(),
  at: v.optional(v.string(), ""),
  commit: v.optional(v.string(), ""),
  dirty: v.optional(v.boolean(), false),
  verdict: v.optional(v.string(), ""),
  counts: v.nullish(v.looseObject({ flaky: v.optional(v.number(), 0) }), {}),
  lock: v.optional(v.string(), ""),
  flaky: v.optional(v.array(v.string())),
  failed: v.optional(v.array(v.string())),
  settled: v.optional(v.array(v.string())),
});

export function appendToJournal(root: string, entry: JournalEntry): void {
  const path = join(root, JOURNAL);
  const torn = !["", "\n"].includes(readTail(path, 1).toString());
  appendFileSync(path, `${torn ? "\n" : ""}${JSON.stringify(entry)}\n`);
}

/** The latest entries whose line holds `mentioning`, newest first. Torn and foreign lines are passed over. */
export function* recentEntries(root: string, mentioning = ""): Generator<JournalEntry> {
  const tail = readTail(join(root, JOURNAL), TAIL);
  for (let end = tail.length; end > 0; ) {
    const start = tail.lastIndexOf("\n", end - 1);
    const line = tail.toString("utf8", start + 1, end);
    const entry = line.includes(mentioning) ? parseEntry(line) : undefined;
    if (entry) yield entry;
    end = start;
  }
}

/** The entries that were added since the journal had this size. */
export function entriesAfter(root: string, size: number): JournalEntry[] {
  const path = join(root, JOURNAL);
  const added = Math.max(0, (ifPresent(() => statSync(path))?.size ?? 0) - size);
  const lines = readTail(path, Math.min(added, TAIL)).toString().split("\n");
  return lines.flatMap((line) => parseEntry(line) ?? []);
}

/** The judgments of one commit against one baseline, newest first. */
export function* historyOf(root: string, commit: string, lock: string): Generator<JournalEntry> {
  for (const entry of recentEntries(root, commit)) if (entry.commit === commit && entry.lock === lock) yield entry;
}

/** The ids that failed lately, the latest first. */
export function recentFailures(root: string): string[] {
  return [...new Set([...recentEntries(root, '"failed"')].flatMap(({ failed = [] }) => failed))];
}

function parseEntry(line: string): JournalEntry | undefined {
  try {
    return v.parse(entrySchema, JSON.parse(line));
  } catch {
    return undefined;
  }
}

function readTail(path: string, most: number): Buffer {
  const file = ifPresent(() => openSync(path, "r"));
  if (file === undefined) return Buffer.alloc(0);
  try {
    const { size } = fstatSync(file);
    const tail = Buffer.allocUnsafe(Math.min(size, most));
    return tail.subarray(0, readSync(file, tail, 0, tail.length, size - tail.length));
  } finally {
    closeSync(file);
  }
}
