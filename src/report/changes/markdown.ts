import { diffOfGroup, type Group } from "../../diff/groups.js";
import { clip, countOf, listOf } from "../../text/phrases.js";
import { block, code, fitting, leftOut, SIGNS } from "../markdown-blocks.js";
import { metricRows, type Report } from "./model.js";

/** Characters for each part. With the heading they stay under the 65,536 that GitHub allows a comment. */
const ROOM = { next: 2000, remarks: 12_000, metrics: 5000, groups: 40_000, oneBlock: 6000 };
const MOST_IDS = 10;
const MOST_DIFFERENCES = 3;

export function changesMarkdown(report: Report): string {
  const { tone, headline, next, command, lock } = report;
  const blocks = [
    `## ${SIGNS[tone]} ${code(headline)}`,
    `**Next:** ${code(next.action)}`,
    block(next.detail, ROOM.next),
    ...causesOf(report),
    ...remarksOf(report),
    ...metricsOf(report),
    ...groupsOf(report),
    `From ${code(command)}${lock ? `, lock ${code(lock)}` : ""}`,
  ];
  return `${blocks.join("\n\n")}\n`;
}

/** A report has causes or groups, so they have the same room. */
function causesOf({ causes = [] }: Report): string[] {
  const shown = fitting(causes, ROOM.groups, ({ name, label, edit, differences, choices }) =>
    [
      `### ${code(clip(name, 200))} · ${code(label)}`,
      ...(edit ? [block(edit, ROOM.oneBlock / 2, "diff")] : []),
      ...differences
        .slice(0, MOST_DIFFERENCES)
        .flatMap(({ title, diff }) => [
          block(title, ROOM.oneBlock / 4),
          "Old result (-) and new result (+):",
          block(diff, ROOM.oneBlock / 2, "diff"),
        ]),
      ...choices.map(({ text, command }) => `- ${text} ${code(command)}`),
    ].join("\n\n"),
  );
  return [...shown, ...leftOut(causes.length - shown.length, "cause")];
}

function remarksOf({ remarks }: Report): string[] {
  const shown = fitting(remarks, ROOM.remarks, ({ id, label, detail, output }) => {
    const text = output ? `${detail}\n\n${output.trimEnd()}` : detail;
    return `### ${code(id)} · ${code(label)}\n\n${block(text, ROOM.oneBlock)}`;
  });
  return [...shown, ...leftOut(remarks.length - shown.length, "remark")];
}

function metricsOf({ metrics }: Report): string[] {
  const rows = metricRows(metrics);
  if (rows.length === 0) return [];
  const shown = fitting(
    rows,
    ROOM.metrics,
    ({ id, base, now, change, trend }) => `| ${code(id)} | ${base} | ${now} | ${change} (${trend}) |`,
  );
  const table = ["| Metric | Before | After | Change |", "| :-- | --: | --: | --: |", ...shown].join("\n");
  return [table, ...leftOut(rows.length - shown.length, "metric")];
}

function groupsOf({ groups, bytesOf }: Report): string[] {
  const shown = fitting(
    groups,
    ROOM.groups,
    (group) => `${headingOf(group)}\n\n${block(diffOfGroup(group, bytesOf), ROOM.oneBlock, "diff")}`,
  );
  const rest = groups.slice(shown.length);
  const probes = rest.reduce((sum, { members }) => sum + members.length, 0);
  return [...shown, ...leftOut(rest.length, "group", ` (${countOf(probes, "probe")})`)];
}

function headingOf({ label, changed, members }: Group): string {
  const ids = members.map(({ id }) => code(clip(id, 200)));
  const what = `${code(label)} · ${changed.join(", ")}`;
  if (ids.length === 1) return `### ${ids.join()} · ${what}`;
  return `### ${ids.length} probes with the same edit · ${what}\n\n${listOf(ids, MOST_IDS)}`;
}
