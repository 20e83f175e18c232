import type { OutputChange } from "../../diff/groups.js";
import { visible } from "../../text/inert.js";
import { clip } from "../../text/phrases.js";
import { shellWord } from "../../text/shell-words.js";
import script from "../browser/changes-page.ts?script";
import type { ChangeEntry, ChangesPageData, Member } from "../page/data.js";
import { pageOf } from "../page/document.js";
import { memberOfCause } from "./causes.js";
import { metricRows, type Report } from "./model.js";
import { OPENED, panesOf } from "./panes.js";
import { DIFF_STYLES } from "./styles.js";

/**
 * Characters in one page: for remarks and each group's first probe, for the other probes, and for what cut diffs open
 * to. Every id is kept, so that the filter always finds it.
 */
const ROOM = { firsts: 16_000_000, others: 8_000_000, opened: 8_000_000 };
const LONGEST_REMARK = 4000;

export function changesHtml(report: Report): string {
  return pageOf({ banner: report, styles: DIFF_STYLES, script, data: dataOf(report) });
}

function dataOf({ command, causes = [], groups, remarks, metrics, bytesOf }: Report): ChangesPageData {
  const room = { firsts: roomOf(ROOM.firsts), others: roomOf(ROOM.others), opened: roomOf(ROOM.opened) };
  const memberOf = ({ id, before, after }: OutputChange, ifRoom: IfRoom): Member => {
    const panes = ifRoom(() => panesOf(before, after, bytesOf));
    const opened = panes?.some(({ cut }) => cut)
      ? room.opened(() => panesOf(before, after, bytesOf, OPENED))
      : undefined;
    const isWhole = (opened ?? panes)?.every(({ cut }) => !cut);
    return { id: visible(id), panes, opened, command: isWhole ? undefined : fullDiffCommand(command, id) };
  };
  const entries = [
    ...causes.map((cause): ChangeEntry => {
      const member = room.firsts(() => memberOfCause(cause, OPENED)) ?? { id: visible(cause.name) };
      return { members: [member], tags: [cause.label] };
    }),
    ...remarks.map(({ id, label, detail, output }): ChangeEntry => {
      const text = room.firsts(() => paragraph(output ? `${detail}\n\n${output}` : detail));
      return { members: [{ id: visible(id), text }], tags: [visible(label)] };
    }),
    ...groups.map(
      ({ label, changed, members: [first, ...others] }): ChangeEntry => ({
        members: [memberOf(first, room.firsts), ...others.map((other) => memberOf(other, room.others))],
        tags: [visible(label), ...changed],
      }),
    ),
  ];
  return { entries, metrics: metricRows(metrics).map((row) => ({ ...row, id: visible(row.id) })) };
}

type IfRoom = <Part>(build: () => Part) => Part | undefined;

/** Gives out parts until one does not fit, and builds none after that. */
function roomOf(characters: number): IfRoom {
  let left = characters;
  return (build) => {
    if (left < 0) return undefined;
    const part = build();
    left -= JSON.stringify(part).length;
    return left < 0 ? undefined : part;
  };
}

/** Only the command that made the report compares the same two sides. */
function fullDiffCommand(command: string, id: string): string {
  return visible(`${command} --full${command === "vise verify" ? ` --probe ${shellWord(id)}` : ""}`);
}

function paragraph(text: string): string {
  return clip(text, LONGEST_REMARK).split(/\r?\n/).map(visible).join("\n");
}
