import type { LineState, LineStates } from "../../coverage/line-states.js";
import type { ProbesByLine } from "../../coverage/probes-by-line.js";
import type { SourceFile } from "../../coverage/source-file.js";
import type { Next } from "../../reply/envelope.js";
import { visible } from "../../text/inert.js";
import { clip } from "../../text/phrases.js";
import type { Listing } from "../page/data.js";

export interface CoverageReport {
  headline: string;
  next: Next;
  notes: readonly string[];
  files: ReadonlyMap<SourceFile, LineStates>;
  reach: ProbesByLine;
}

/** Where the page lists the probes that reach a line, if any does. */
export type ReachOf = (path: string, line: number, state: LineState) => number | undefined;

const CONTEXT = 3;
const WIDEST = 400;

/** The files with most left to probe come first. */
export function listingsOf({ files }: CoverageReport, reachOf?: ReachOf): Listing[] {
  const listings = [...files].map(([source, states]) => listingOf(source, states, reachOf));
  return listings.sort(({ counts: a }, { counts: b }) => b.not_executed - a.not_executed || b.load_only - a.load_only);
}

export function toneOf(listings: readonly Listing[], { next }: CoverageReport): "red" | "indeterminate" | "neutral" {
  if (next.action === "human") return "red";
  // Never green: this is no verdict.
  return listings.some(({ counts }) => counts.not_executed > 0) ? "indeterminate" : "neutral";
}

function listingOf({ path, text }: SourceFile, states: LineStates, reachOf?: ReachOf): Listing {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  const listing: Listing = { path: visible(path), counts: { executed: 0, load_only: 0, not_executed: 0 }, runs: [] };
  let shown = 0;
  for (const [counted, state] of states) {
    listing.counts[state]++;
    if (shown === 0 || counted - CONTEXT > shown + 1) listing.runs.push([]);
    for (let line = Math.max(shown + 1, counted - CONTEXT); line <= Math.min(counted + CONTEXT, lines.length); line++) {
      const words = visible(clip((lines[line - 1] ?? "").replaceAll("\t", "    "), WIDEST));
      const own = states.get(line) ?? null;
      const reach = own ? reachOf?.(path, line, own) : undefined;
      listing.runs.at(-1)?.push(reach === undefined ? [line, words, own] : [line, words, own, reach]);
      shown = line;
    }
  }
  return listing;
}
