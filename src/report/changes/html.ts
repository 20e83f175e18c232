import { inert } from "../../text/inert.js";
import { clip } from "../../text/phrases.js";
import script from "../browser/changes-page.ts?script";
import type { ChangeEntry, ChangesPageData } from "../page/data.js";
import { pageOf } from "../page/document.js";
import { metricRows, type Report } from "./model.js";
import { panesOf } from "./panes.js";
import { DIFF_STYLES } from "./styles.js";

type EntryBody = Pick<ChangeEntry, "text" | "panes">;

/** Characters of diffs, images and remarks in one page. Every id is kept, so that the filter always finds it. */
const PAGE_ROOM = 16_000_000;
const LONGEST_REMARK = 4000;

export function changesHtml(report: Report): string {
  return pageOf({ banner: report, styles: DIFF_STYLES, script, data: dataOf(report) });
}

function dataOf({ groups, remarks, metrics, bytesOf }: Report): ChangesPageData {
  let [used, cut] = [0, 0];
  const ifRoom = (build: () => EntryBody): EntryBody => {
    const body = used > PAGE_ROOM ? {} : build();
    used += JSON.stringify(body).length;
    if (used <= PAGE_ROOM) return body;
    cut++;
    return { text: "Cut to keep this page small. Run the command with --all to print it." };
  };
  const entries: ChangeEntry[] = [
    ...remarks.map(({ id, label, detail, output }) => ({
      ids: [inert(id)],
      tags: [inert(label)],
      ...ifRoom(() => ({ text: paragraph(output ? `${detail}\n\n${output}` : detail) })),
    })),
    ...groups.map(({ label, changed, members }) => ({
      ids: members.map(({ id }) => inert(id)),
      tags: [inert(label), ...changed],
      ...ifRoom(() => ({ panes: panesOf(members[0].before, members[0].after, bytesOf) })),
    })),
  ];
  return { entries, metrics: metricRows(metrics).map((row) => ({ ...row, id: inert(row.id) })), cut };
}

function paragraph(text: string): string {
  return clip(text, LONGEST_REMARK).split("\n").map(inert).join("\n");
}
