import { existsSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import type { Changeset } from "../diff/changeset.js";
import { rootOf } from "../manifest/operator-files.js";
import { replying } from "../reply/errors.js";
import { withMovesFolded } from "../reply/moves.js";
import type { AnyOutcome } from "../reply/outcome.js";
import { verdictLine } from "../reply/text.js";
import type { Report } from "../report/changes/model.js";
import { Secrets } from "../secrets/secrets.js";
import { countOf } from "../text/phrases.js";
import { realPathOf } from "../util/files.js";
import { routesOf } from "../verdict/moves.js";
import { checkOutputPaths } from "./output-paths.js";

export interface ReportOptions {
  cwd?: string | undefined;
  /** Where to write a report, from `cwd`: Markdown or HTML, by its extension. */
  report?: string | undefined;
}

export async function saveReport(
  { cwd = ".", report: path }: ReportOptions,
  report: () => Report | Promise<Report>,
): Promise<void> {
  if (path === undefined) return;
  const { writeReport } = await import("../report/write.js");
  const secrets = new Secrets(rootOf(resolve(cwd)) ?? cwd);
  const { bytesOf, ...shown } = await report();
  writeReport(resolve(cwd, path), { ...secrets.masked(shown), bytesOf: secrets.masking(bytesOf) });
}

/** For a command that may write a report. An older one never stands for this run: a run that fails says so there. */
export function reporting<Reply extends object>(
  command: string,
  options: ReportOptions,
  run: () => Promise<Reply>,
): ReturnType<typeof replying<Reply>> {
  return replying(command, async () => {
    clearReport(command, options);
    const reply = await replying(command, run);
    const isMissing = options.report !== undefined && !existsSync(resolve(options.cwd ?? ".", options.report));
    if (isMissing && "verdict" in reply) await saveReport(options, () => outcomeReport(reply as AnyOutcome));
    return reply;
  });
}

export function clearReport(command: string, options: ReportOptions): void {
  checkOutputPaths(command, options);
  if (options.report !== undefined) rmSync(realPathOf(resolve(options.cwd ?? ".", options.report)), { force: true });
}

/** An outcome by itself. The caller adds the groups, which replace their members' remarks. */
export function outcomeReport(
  outcome: AnyOutcome,
  { groups = [], bytesOf = () => undefined }: Partial<Report> = {},
): Report {
  const { cmd, verdict, lock, next, failures = {}, metrics = {} } = withMovesFolded(outcome);
  const grouped = new Set(groups.flatMap(({ members }) => members.map(({ id }) => id)));
  return {
    command: `vise ${cmd}`,
    headline: verdictLine(outcome, cmd === "verify" ? "GATE" : cmd.toUpperCase()),
    tone: verdict === "partial" ? "neutral" : verdict,
    lock,
    next,
    groups,
    remarks: Object.entries(failures)
      .filter(([id]) => !grouped.has(id))
      .map(([id, { class: label, detail, output }]) => ({ id, label, detail, output })),
    metrics,
    bytesOf,
  };
}

export function changesetReport({
  general,
  groups,
  remarks,
  moved,
}: Changeset): Pick<Report, "tone" | "groups" | "remarks" | "metrics"> {
  const each = [...general, ...remarks.flatMap(({ ids, summary }) => ids.map((id) => ({ id, summary })))];
  return {
    tone: "neutral",
    groups,
    remarks: [
      ...each.map(({ id, summary }) => ({ id, label: "changed", detail: summary })),
      ...moved.map(({ moves, summary }) => ({
        id: countOf(moves.length, "probe"),
        label: "moved",
        detail: `${routesOf(moves, Infinity)}: ${summary}`,
      })),
    ],
    metrics: {},
  };
}
