import { rmSync } from "node:fs";
import { relative, resolve } from "node:path";
import { Collector } from "../../coverage/collector.js";
import { writeLcov } from "../../coverage/lcov.js";
import { type LineCoverage, measure } from "../../coverage/measurement.js";
import { type CoverageReply, coverageHeadline } from "../../coverage/reply.js";
import { filesOf } from "../../git/changes.js";
import { misuse } from "../../model/failure.js";
import { replying } from "../../reply/errors.js";
import type { AnyOutcome } from "../../reply/outcome.js";
import { outcomeOf } from "../../reply/outcome.js";
import { coverageHtml } from "../../report/coverage/html.js";
import { coverageMarkdown } from "../../report/coverage/markdown.js";
import { isPage } from "../../report/write.js";
import { type Session, withSession } from "../../run/session.js";
import { realPathOf, writeWithFolders } from "../../util/files.js";
import { checkOutputPaths } from "../output-paths.js";
import { reporting } from "../report.js";
import { type CoverageOptions, queryOf } from "./query.js";
import { coverageReply } from "./reply.js";
import { NO_TRACE, trace } from "./trace.js";

type Reply = CoverageReply | AnyOutcome;

/** Which of the changed lines the probes run. It gives no verdict, and writes neither baseline nor journal. */
export function coverage(options: CoverageOptions): Promise<Reply> {
  return replying("coverage", async () => {
    checkOptions(options);
    const reply = await reporting("coverage", options, () =>
      withSession("coverage", options, (session) => coverageIn(session, options)),
    );

    if ("verdict" in reply && options.lcov) rmSync(resolve(options.cwd ?? ".", options.lcov), { force: true });
    return reply;
  });
}

export async function coverageIn(session: Session, options: CoverageOptions): Promise<Reply> {
  const { root } = session.project;
  const { cwd = ".", report, lcov } = options;
  const files = await filesOf(session.project);
  const query = await queryOf(session, options, files);
  const outputs = [report, lcov].flatMap((path) => (path ? relative(root, realPathOf(resolve(cwd, path))) : []));
  const sources = query.sources.filter(({ path }) => !outputs.includes(path));

  const collector = new Collector(root, sources, files);
  // Both name the probes that reach a line.
  const exact = query.line !== undefined || isPage(report ?? "");
  const traced = sources.length > 0 ? await trace(session, { collector, exact }) : NO_TRACE;
  if (traced.failed) return outcomeOf("coverage", traced.failed);

  const isAll = !query.since && !query.line;
  const measurement = measure(
    sources,
    collector,
    (source) => traced.inputs.has(source.path) || (isAll && source.kind === "data"),
  );
  const reply = coverageReply(query, measurement, { collector, traced }, options.failUnder);
  const shown = {
    headline: coverageHeadline(reply),
    next: reply.next,
    notes: reply.notes,
    files: measurement.files,
    reach: collector.reach,
  };
  if (report) writeWithFolders(resolve(cwd, report), isPage(report) ? coverageHtml(shown) : coverageMarkdown(shown));
  if (lcov) writeWithFolders(resolve(cwd, lcov), lcovOf(measurement));
  return reply;
}

function checkOptions(options: CoverageOptions): void {
  const { since, all, line, failUnder } = options;
  checkOutputPaths("coverage", options);
  if ([since, all || undefined, line].filter((given) => given !== undefined).length > 1) {
    throw misuse("coverage", "--since, --all and --line each choose the lines", "give only one of them");
  }
  if (failUnder !== undefined && !(failUnder >= 0 && failUnder <= 100)) {
    throw misuse("coverage", "--fail-under is not a percentage", "give a number from 0 to 100");
  }
}

/** LCOV has no third state, and a load-only line did run. */
function lcovOf({ files }: LineCoverage): string {
  return writeLcov(
    [...files].map(([{ path }, states]) => [
      path,
      new Map([...states].map(([line, state]) => [line, state !== "not_executed"])),
    ]),
  );
}
