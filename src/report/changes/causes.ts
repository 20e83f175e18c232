// A cause on the page: the edit to the source, then each input with its old and new result, then the two ways on.

import { visible } from "../../text/inert.js";
import type { Member, Pane } from "../page/data.js";
import type { ReportedCause } from "./model.js";
import { sideBySide, type TextLimits } from "./rows.js";

export function memberOfCause({ name, edit, differences, choices }: ReportedCause, limits: TextLimits): Member {
  const results = differences.map(
    ({ title, old, new: now }): Pane => ({
      ...{ title: "input", input: title.split("\n").map(visible).join("\n"), headings: ["Old result", "New result"] },
      ...sideBySide(old, now, limits),
    }),
  );
  return {
    id: visible(name),
    panes: [...(edit ? [paneOfEdit(edit, limits)] : []), ...results],
    choices: choices.map(({ text, command }) => ({ text, command: visible(command) })),
  };
}

/** Its rows are no whole file, so their positions would mislead as line numbers. */
function paneOfEdit(edit: string, limits: TextLimits): Pane {
  const sideOf = (sign: string): string =>
    edit
      .split("\n")
      .flatMap((row) => (row.startsWith(sign) ? `${row.slice(2)}\n` : []))
      .join("");
  const [old, now] = [sideOf("-"), sideOf("+")];
  const rows = old === now ? [visible(edit)] : sideBySide(old, now, limits).rows;
  return {
    title: "the edit",
    headings: ["Old code", "New code"],
    rows: rows.map((row) =>
      typeof row === "string"
        ? row
        : { ...row, before: row.before && { spans: row.before.spans }, after: row.after && { spans: row.after.spans } },
    ),
  };
}
