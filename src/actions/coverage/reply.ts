import type { Collector } from "../../coverage/collector.js";
import { type LineState, STATES } from "../../coverage/line-states.js";
import type { LineCoverage } from "../../coverage/measurement.js";
import { type CoverageReply, type LineReply, totalOf } from "../../coverage/reply.js";
import { publicSpecifiers } from "../../languages/javascript/calls/entry-points.js";
import { envelope } from "../../reply/envelope.js";
import { sorted } from "../../text/order.js";
import { listOf } from "../../text/phrases.js";
import { fileNotes, probeNotes } from "./notes.js";
import type { LineQuery } from "./query.js";
import type { Trace } from "./trace.js";

const PROPOSE = "add a probe for what was not executed, with `vise add ID --propose -- COMMAND`";
const CAPTURE = `${PROPOSE}, or have \`vise capture --propose\` find calls`;

export function coverageReply(
  query: LineQuery,
  measurement: LineCoverage,
  { collector, traced }: { collector: Collector; traced: Trace },
  failUnder: number | undefined,
): CoverageReply {
  const { derailed } = traced;
  const counts = { executed: 0, load_only: 0, not_executed: 0 };
  const files = [...measurement.files].map(([{ path }, states]) => {
    const lines: Record<LineState, number[]> = { executed: [], load_only: [], not_executed: [] };
    for (const [line, state] of states) lines[state].push(line);
    for (const state of STATES) counts[state] += lines[state].length;
    return [path, lines] as const;
  });
  const total = totalOf(counts);
  const percent = total > 0 ? Math.floor((1000 * counts.executed) / total) / 10 : undefined;
  const unseenCode = [...measurement.unmeasured].flatMap(([{ path }, why]) => (why ? path : []));

  const shortfall = (): string | undefined => {
    if (!failUnder) return undefined;
    if (derailed.length > 0)
      return `${failUnder}% cannot be shown while a probe ends otherwise than recorded; run \`vise verify\``;
    if (100 * counts.executed < failUnder * total)
      return `${percent}% of the lines were executed, under the ${failUnder}% asked for; add probes for the rest`;
    return unseenCode.length > 0
      ? `${failUnder}% cannot be shown while code is unmeasured (${listOf(unseenCode)}); see the notes`
      : undefined;
  };
  const advice = (): string => {
    if (derailed.length > 0) return "run `vise verify` first: after a crash, these figures are too high";
    if (counts.not_executed > 0) return publicSpecifiers(collector.root).length > 0 ? CAPTURE : PROPOSE;
    if (unseenCode.length > 0) return "report that the unmeasured code may never have run";
    if (counts.load_only > 0) return "a load-only line ran, but no probe need have used what it sets";
    return total > 0
      ? "a line that was executed may still hold a fault that no probe would notice"
      : "there is no line to count";
  };
  const failure = shortfall();
  const action = counts.not_executed > 0 || derailed.length > 0 ? "fix_probe" : "proceed";
  return {
    ...(failure ? envelope("coverage", "human", failure, 1) : envelope("coverage", action, advice())),
    since: query.since,
    counts,
    percent,
    files: Object.fromEntries(files),
    unmeasured: sorted([...measurement.unmeasured.keys()].map(({ path }) => path)),
    notes: [...probeNotes(traced, collector), ...fileNotes(query, measurement), ...query.notes],
    line: query.line && lineReply(query.line, measurement, collector),
  };
}

function lineReply(
  { source, number }: NonNullable<LineQuery["line"]>,
  { files, unmeasured }: LineCoverage,
  { reach }: Collector,
): LineReply {
  const probes = new Set(reach.probesAt(source.path, number, "executed"));
  return {
    file: source.path,
    line: number,
    state: files.get(source)?.get(number) ?? (unmeasured.has(source) ? "unmeasured" : "not_counted"),
    probes: sorted(probes),
    loading: sorted(reach.probesAt(source.path, number, "loaded").filter((id) => !probes.has(id))),
  };
}
