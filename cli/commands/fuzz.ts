import { fuzz } from "../../src/actions/fuzz/fuzz.js";
import { type FuzzDifference, fuzzHeadline } from "../../src/fuzz/reply.js";
import type { ProgressEvent } from "../../src/run/options.js";
import { inert } from "../../src/text/inert.js";
import { clip, listOf } from "../../src/text/phrases.js";
import { type Answer, type Invocation, searchOptionsOf } from "../command.js";
import { diffLines, nextLine } from "../render/outcome.js";
import { bold, dim, yellow } from "../render/paint.js";

const MOST_OUT_OF_CONTRACT = 3;
const MOST_ROWS = 4;

export default async function fuzzCommand(call: Invocation): Promise<Answer> {
  const { has, value, values, common } = call;
  const stopping = new AbortController();
  let isSearching = false;
  const onEvent = (event: ProgressEvent): void => {
    if (!isSearching && event.type === "progress" && event.stage === "fuzzing") {
      isSearching = true;
      stopOnInterrupt(stopping);
    }
    common.onEvent?.(event);
  };
  const reply = await fuzz({
    ...{ ...common, ...searchOptionsOf(call), onEvent, stop: stopping.signal },
    ...{ since: value("since"), probes: values("probe"), report: value("report") },
    ...{ strict: has("strict"), save: has("save"), sandbox: !has("no-sandbox") },
  });
  const { differences, out_of_contract: others, lines, notes } = reply;
  const shown = has("strict") ? others : others.slice(0, MOST_OUT_OF_CONTRACT);
  const stdout = (): string[] => [
    ...differences.flatMap((difference) => linesOf(difference, "")),
    ...shown.flatMap((difference) =>
      linesOf(has("strict") ? difference : shortened(difference), `${yellow("out of contract:")} `),
    ),
    ...(shown.length < others.length
      ? [dim(`… and ${others.length - shown.length} more out of contract; --json lists them`)]
      : []),
    ...notes.map((note) => `${dim("note:")} ${inert(clip(note, 1000))}`),
    ...(lines.unreached.length > 0 ? [`${yellow("not reached:")} ${inert(listOf(lines.unreached, 20))}`] : []),
    bold(fuzzHeadline(reply)),
    nextLine(reply),
  ];
  return { reply, stdout };
}

function linesOf({ probe, input, diff }: FuzzDifference, label: string): string[] {
  // A callback may take several lines.
  const rows = clip(probe ? `${probe}: ${input}` : input, 2000)
    .replaceAll("\t", "  ")
    .split("\n");
  return [label + rows.map((row) => bold(inert(row))).join("\n  "), ...diffLines(diff), ""];
}

function shortened(difference: FuzzDifference): FuzzDifference {
  const rows = difference.diff.split("\n").filter((row) => /^[-+]/.test(row));
  const more = rows.length > MOST_ROWS ? ["… and more differs; --strict prints it"] : [];
  return { ...difference, diff: [...rows.slice(0, MOST_ROWS), ...more].join("\n") };
}

/** The first interrupt ends the search, so that its findings are printed. A second one ends vise. */
function stopOnInterrupt(stopping: AbortController): void {
  const listeners = process.listeners("SIGINT");
  process.removeAllListeners("SIGINT").once("SIGINT", () => {
    stopping.abort();
    for (const listener of listeners) process.on("SIGINT", listener);
  });
}
