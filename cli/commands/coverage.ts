import { coverage } from "../../src/actions/coverage/coverage.js";
import { nameOf, rangesOf } from "../../src/coverage/line-states.js";
import { type CoverageReply, coverageHeadline } from "../../src/coverage/reply.js";
import { inert } from "../../src/text/inert.js";
import { clip } from "../../src/text/phrases.js";
import { type Answer, type Invocation, jobsOf, percentOf } from "../command.js";
import { failuresAnswer, nextLine } from "../render/outcome.js";
import { bold, dim, red, yellow } from "../render/paint.js";

const MOST = { not_executed: 20, load_only: 10, probes: 20, notes: 10 };

export default async function coverageCommand(call: Invocation): Promise<Answer> {
  const { has, value } = call;
  const reply = await coverage({
    ...call.common,
    since: value("since"),
    all: has("all"),
    line: value("line"),
    failUnder: percentOf(value("fail-under")),
    report: value("report"),
    lcov: value("lcov"),
    jobs: jobsOf(call),
  });
  if ("verdict" in reply) return failuresAnswer(reply);
  return {
    reply,
    stdout: () => [
      ...(reply.line ? probeLines(reply.line) : rangeLines(reply)),
      ...bounded(dim("note:"), reply.notes, MOST.notes),
      bold(inert(coverageHeadline(reply))),
      nextLine(reply),
    ],
  };
}

function rangeLines({ files }: CoverageReply): string[] {
  return (["not_executed", "load_only"] as const).flatMap((state) => {
    const paint = state === "load_only" ? yellow : red;
    return bounded(paint(`${nameOf(state)}:`), rangesOf(files, state), MOST[state]);
  });
}

function probeLines({ probes, loading }: NonNullable<CoverageReply["line"]>): string[] {
  return [...bounded("reached by:", probes, MOST.probes), ...bounded(yellow("loaded by:"), loading, MOST.load_only)];
}

function bounded(label: string, items: readonly string[], most: number): string[] {
  const shown = items.slice(0, most).map((item) => `${label} ${inert(clip(item, 1000))}`);
  return items.length > most ? [...shown, `${label} … and ${items.length - most} more; --json lists them all`] : shown;
}
