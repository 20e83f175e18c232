import type { Collector } from "../../coverage/collector.js";
import type { Measurement } from "../../coverage/measurement.js";
import { type CoverageReply, type LineReply, totalOf } from "../../coverage/reply.js";
import { STATES, type State } from "../../coverage/states.js";
import { envelope } from "../../reply/envelope.js";
import { sorted } from "../../text/order.js";
import { listOf } from "../../text/phrases.js";
import type { Question } from "./question.js";

const PROPOSE = "draft probes for what was not executed, with `vise add ID --propose -- COMMAND`";

export function coverageReply(
  question: Question,
  measurement: Measurement,
  collector: Collector,
  failUnder: number | undefined,
): CoverageReply {
  const counts = { executed: 0, load_only: 0, not_executed: 0 };
  const files = [...measurement.files].map(([{ path }, states]) => {
    const lines: Record<State, number[]> = { executed: [], load_only: [], not_executed: [] };
    for (const [line, state] of states) lines[state].push(line);
    for (const state of STATES) counts[state] += lines[state].length;
    return [path, lines] as const;
  });
  const total = totalOf(counts);
  const percent = total > 0 ? Math.floor((1000 * counts.executed) / total) / 10 : undefined;
  const unseenCode = [...measurement.unmeasured].flatMap(([{ path }, why]) => (why ? path : []));

  const shortfall = (): string | undefined => {
    if (!failUnder) return undefined;
    if (100 * counts.executed < failUnder * total)
      return `${percent}% of the lines were executed, under the ${failUnder}% asked for; add probes for the rest`;
    return unseenCode.length > 0
      ? `${failUnder}% cannot be shown while code is unmeasured (${listOf(unseenCode)}); see the notes`
      : undefined;
  };
  const advice = (): string => {
    if (counts.not_executed > 0) return PROPOSE;
    if (unseenCode.length > 0) return "report that the unmeasured code may never have run";
    if (counts.load_only > 0) return "a load-only line ran, but no probe need have used what it sets";
    return total > 0
      ? "every counted line was executed, which does not show that a probe would notice a fault"
      : "there is no line to count";
  };
  const failure = shortfall();
  return {
    ...(failure ? envelope("coverage", "human", failure, 1) : envelope("coverage", "proceed", advice())),
    since: question.since,
    counts,
    percent,
    files: Object.fromEntries(files),
    unmeasured: sorted([...measurement.unmeasured.keys()].map(({ path }) => path)),
    notes: [...obstacleNotes(measurement), ...cutShortNotes(collector), ...question.notes],
    line: question.line && lineReply(question.line, measurement, collector),
  };
}

/** One note for each reason, however many files it concerns. */
function obstacleNotes({ unmeasured }: Measurement): string[] {
  const paths = new Map<string, string[]>();
  for (const [{ path }, why = "is not code that vise knows"] of unmeasured)
    if (!paths.get(why)?.push(path)) paths.set(why, [path]);
  return [...paths].map(([why, paths]) => `${paths.length > 1 ? "each of " : ""}${listOf(paths)} ${why}`);
}

function cutShortNotes({ cutShort }: Collector): string[] {
  if (cutShort.size === 0) return [];
  const probes = listOf(sorted(cutShort));
  return [
    `a Node process of ${probes} was killed before it wrote its coverage, so its lines are missing; end it with SIGTERM`,
  ];
}

function lineReply(
  { source, number }: NonNullable<Question["line"]>,
  { files, unmeasured }: Measurement,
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
