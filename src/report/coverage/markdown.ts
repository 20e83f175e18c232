import { nameOf, STATES, tallyOf } from "../../coverage/line-states.js";
import { block, code, fitting, leftOut, SIGNS } from "../markdown-blocks.js";
import type { Listing } from "../page/data.js";
import { type CoverageReport, listingsOf, toneOf } from "./model.js";

/** Characters for each part. Together they fit in a comment on GitHub. */
const ROOM = { next: 2000, notes: 8000, files: 50_000, oneFile: 8000 };
const MARKS = { executed: "+", load_only: "!", not_executed: "-" };

export function coverageMarkdown(report: CoverageReport): string {
  const { headline, next, notes } = report;
  const listings = listingsOf(report);
  const shown = fitting(listings, ROOM.files, sectionOf);
  const legend = STATES.map((state) => `\`${MARKS[state]}\` ${nameOf(state)}`).join(", ");
  const blocks = [
    `## ${SIGNS[toneOf(listings, report)]} ${code(headline)}`,
    `**Next:** ${code(next.action)}`,
    block(next.detail, ROOM.next),
    ...(notes.length > 0 ? ["### Notes", block(notes.join("\n"), ROOM.notes)] : []),
    ...shown,
    ...leftOut(listings.length - shown.length, "file"),
    `From \`vise coverage\`. Lines are marked ${legend}.`,
  ];
  return `${blocks.join("\n\n")}\n`;
}

function sectionOf({ path, counts, runs }: Listing): string {
  const tally = tallyOf(counts, STATES);
  const texts = runs.map((rows) =>
    rows.map(([line, text, state]) => `${state ? MARKS[state] : " "}${String(line).padStart(5)}  ${text}`).join("\n"),
  );
  return `### ${code(path)} · ${tally.join(", ")}\n\n${block(texts.join("\n     …\n"), ROOM.oneFile, "diff")}`;
}
