import { appendFileSync, closeSync, openSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { forOperator, Refusal } from "../model/failure.js";
import { JOURNAL } from "../model/paths.js";
import { isDenial } from "../util/agent-sandbox.js";
import { ifPresent, KIB, MIB, messageOf } from "../util/files.js";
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
const BLOCK = 64 * KIB;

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
  const torn = !["", "\n"].includes(readBefore(path, sizeOf(path), 1).toString());
  try {
    appendFileSync(path, `${torn ? "\n" : ""}${JSON.stringify(entry)}\n`);
  } catch (error) {
    if (!isDenial(error)) throw error;
    const cause = `the journal is read-only, as an agent's sandbox makes it when its settings deny Edit on it (${messageOf(error)})`;
    const remedy = `outside the sandbox, run \`vise init --hooks claude-code\` to repair the settings, or make ${JOURNAL} writable`;
    throw new Refusal("@disk", forOperator(cause, remedy));
  }
}

/** The latest entries whose line holds `mentioning`, newest first. Torn and foreign lines are passed over. */
export function* recentEntries(root: string, mentioning = ""): Generator<JournalEntry> {
  const path = join(root, JOURNAL);
  const size = sizeOf(path);
  let unfinished: Buffer = Buffer.alloc(0);
  for (let end = size; end > Math.max(0, size - TAIL); end -= BLOCK) {
    const block = Buffer.concat([readBefore(path, end, BLOCK), unfinished]);
    const firstBreak = end <= BLOCK ? 0 : block.indexOf("\n");
    unfinished = firstBreak < 0 ? block : block.subarray(0, firstBreak);
    if (firstBreak < 0 || !block.includes(mentioning)) continue;
    for (const line of block.toString("utf8", firstBreak).split("\n").reverse()) {
      const entry = line !== "" && line.includes(mentioning) ? parseEntry(line) : undefined;
      if (entry) yield entry;
    }
  }
}

export function journalSize(root: string): number {
  return sizeOf(join(root, JOURNAL));
}

/** The entries that were added since the journal had this size. */
export function entriesAfter(root: string, size: number): JournalEntry[] {
  const path = join(root, JOURNAL);
  const end = sizeOf(path);
  const lines = readBefore(path, end, Math.min(end - size, TAIL))
    .toString()
    .split("\n");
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

function sizeOf(path: string): number {
  return ifPresent(() => statSync(path))?.size ?? 0;
}

/** The bytes that come just before an offset. */
function readBefore(path: string, end: number, most: number): Buffer {
  const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(end, most)));
  if (bytes.length === 0) return bytes;
  const file = openSync(path, "r");
  try {
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, end - bytes.length));
  } finally {
    closeSync(file);
  }
}
