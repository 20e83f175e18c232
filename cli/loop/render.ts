import type { Say } from "../../src/loop/ports.js";
import type { PruneReply } from "../../src/loop/prune.js";
import type { LoopReply } from "../../src/loop/reply.js";
import { redact } from "../../src/loop/secrets.js";
import type { LoopStatusReply, RunSummary } from "../../src/loop/status.js";
import { tokensOf, type Usage } from "../../src/loop/usage.js";
import { inert } from "../../src/text/inert.js";
import { clip, countOf, tailOf } from "../../src/text/phrases.js";
import { remark } from "../output.js";
import { nextLine, quotedLines } from "../render/outcome.js";
import { bold, dim, green, red, yellow } from "../render/paint.js";

const PAINTS = { passed: green, failed: red, void: yellow, running: bold, interrupted: yellow };

/** Tells of a run on stderr as it goes. */
export function narrator({ verbose, reasoning }: { verbose: boolean; reasoning: boolean }): Say {
  const shown = { step: true, warning: true, detail: verbose || reasoning, thought: reasoning };
  const margins = { step: "vise: ", warning: "vise: warning: ", detail: "  | ", thought: "  ~ " };
  return (kind, text) => {
    if (!shown[kind]) return;
    for (const line of redact(text).split(/\r?\n/))
      if (line.trim()) remark(`${margins[kind]}${inert(clip(line, 2000))}\n`);
  };
}

export function runLines(reply: LoopReply): string[] {
  const { state, passed, attempts, usage, branch, worktree, timeline, reason } = reply;
  const errors = passed ? undefined : timeline.findLast(({ errors }) => errors)?.errors;
  const facts = [countOf(attempts, "attempt"), ...(tokensOf(usage) > 0 ? [tokenText(usage), costText(usage)] : [])];
  return [
    ...(errors && !reason.includes(errors) ? quotedLines(tailOf(errors, 30).map(inert).join("\n")) : []),
    bold(PAINTS[state](`LOOP ${state.toUpperCase()} — ${facts.join(", ")}`)),
    dim(passed ? `branch: ${branch}` : `worktree: ${inert(worktree)}`),
    nextLine(reply),
  ];
}

export function statusLines(reply: LoopStatusReply, all: boolean): string[] {
  const { runs, usage, unreadable = [] } = reply;
  const cellsOf = (run: RunSummary): string[] => [
    run.state,
    run.updatedAt.slice(0, 16).replace("T", " "),
    countOf(run.attempts, "attempt"),
    tokenText(run.usage),
    costText(run.usage),
    inert(all ? `${run.id} in ${run.repository}` : run.id),
  ];
  const rows = runs.map(cellsOf);
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  const table = rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  "));
  return [
    ...table.map((line, at) => line.trimEnd().replace(/^\w+/, PAINTS[runs[at]?.state ?? "void"])),
    ...unreadable.slice(1).map(inert),
    bold(`total: ${countOf(runs.length, "run")}, ${tokenText(usage)}, ${costText(usage)}`),
    nextLine(reply),
  ];
}

export function pruneLines(reply: PruneReply): string[] {
  return [
    ...reply.kept.map(({ worktree, reason }) => inert(`kept ${worktree}: ${reason}`)),
    bold(`removed ${countOf(reply.removed.length, "worktree")}`),
    nextLine(reply),
  ];
}

function tokenText(usage: Usage): string {
  return `${tokensOf(usage).toLocaleString("en-US")} tokens`;
}

function costText({ cost }: Usage): string {
  return cost === undefined ? "cost unknown" : `$${cost.toFixed(cost < 1 ? 4 : 2)}`;
}
