import { previewHeadline, type RecordReply, record } from "../../src/actions/record/record.js";
import type { ProgressEvent } from "../../src/run/options.js";
import { inert } from "../../src/text/inert.js";
import { listOf } from "../../src/text/phrases.js";
import { type Answer, type Invocation, jobsOf } from "../command.js";
import { print, STDOUT } from "../output.js";
import {
  adviceOnCuts,
  diffLines,
  errorAnswer,
  failureLines,
  isMisuse,
  nextLine,
  summaryLines,
} from "../render/outcome.js";
import { bold, dim, green, yellow } from "../render/paint.js";
import { clearProgress } from "../render/progress.js";

export default async function recordCommand(call: Invocation): Promise<Answer> {
  const onEvent = (event: ProgressEvent): void => {
    call.common.onEvent?.(event);
    if (event.type !== "review" || call.json) return;
    clearProgress();
    print(STDOUT, changeLines(event.diff));
  };
  const preview = call.has("preview");
  const reply = await record({
    ...call.common,
    onEvent,
    preview,
    accept: call.value("accept"),
    reviewed: call.has("i-reviewed-the-diff"),
    allowDirty: call.has("allow-dirty"),
    new: call.has("new"),
    at: call.value("at"),
    probes: call.values("probe"),
    all: call.has("all"),
    full: call.has("full"),
    report: call.value("report"),
    jobs: jobsOf(call),
  });
  if (isMisuse(reply)) return errorAnswer(reply);
  if (reply.exit !== 0) return { reply, stdout: () => refusalLines(reply) };
  return { reply, stdout: () => (call.has("new") ? additionLines(reply) : successLines(reply, preview)) };
}

function additionLines(reply: RecordReply): string[] {
  if (reply.counts.declared === 0) return [bold("NOTHING NEW — nothing written"), nextLine(reply)];
  return [...changeLines(reply.review_diff), ...successLines(reply, false)];
}

function successLines(reply: RecordReply, preview: boolean): string[] {
  const notes = (reply.notes ?? []).map((note) => `${yellow("note:")} ${inert(note)}`);
  const pins = Object.entries(reply.pins ?? {}).filter(([, ids]) => ids.length > 0);
  notes.push(...pins.map(([state, ids]) => inert(`pins ${state.replace("_", ", ")}: ${listOf(ids, 10)}`)));
  const tally = `${reply.counts.pass}/${reply.counts.declared}`;
  if (!preview) return [...notes, bold(green(`RECORDED — ${tally}`)), dim(`lock: ${reply.lock}`), nextLine(reply)];
  const heading = bold(previewHeadline(reply));
  return [...changeLines(reply.review_diff), ...notes, heading, `candidate: ${reply.candidate}`, nextLine(reply)];
}

function refusalLines(reply: RecordReply): string[] {
  return [
    ...(reply.review_diff ? changeLines(reply.review_diff) : failureLines(reply)),
    ...summaryLines(reply, "RECORD"),
  ];
}

function changeLines(diff: string | undefined): string[] {
  const advice =
    "`vise record --preview --full` prints the whole diffs, and once they are recorded, `vise diff --full`";
  return diff ? [...diffLines(diff), ...adviceOnCuts([diff], advice), ""] : ["No difference from the baseline."];
}
