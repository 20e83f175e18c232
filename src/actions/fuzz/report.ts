import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  byCause,
  type FuzzDifference,
  type FuzzPlace,
  type FuzzReply,
  fuzzHeadline,
  titleOf,
} from "../../reply/fuzz.js";
import type { Report, ReportedCause } from "../../report/changes/model.js";
import { clip } from "../../text/phrases.js";
import { shellWord } from "../../text/shell-words.js";
import { ifPresent } from "../../util/files.js";
import type { FuzzOptions } from "./options.js";

const MOST_SOURCE_LINES = 12;

/** `top` is git's top level, where the run got as far as finding it. */
export function fuzzReport(reply: FuzzReply, options: FuzzOptions, top: string | undefined): Report {
  const remarkOn = (label: string) => (place: FuzzPlace) => ({
    ...{ id: place.place, label, detail: `${place.why} (${place.id})` },
    output: top && sourceOf(top, place),
  });
  const causesIn = (differences: FuzzDifference[], label: string): ReportedCause[] =>
    byCause(differences).map((all) => causeOf(all, label, (...flags) => commandFor(reply, options, flags)));
  return {
    command: reply.since === undefined ? "vise fuzz" : commandFor(reply, options, []),
    headline: fuzzHeadline(reply),
    tone: reply.verdict === "clear" ? "neutral" : reply.verdict,
    next: reply.next,
    causes: [...causesIn(reply.differences, "behavior"), ...causesIn(reply.out_of_contract, "out of contract")],
    groups: [],
    remarks: [
      ...reply.not_compared.map(remarkOn("not compared")),
      ...reply.accepted.map(remarkOn("accepted")),
      ...reply.assets.map((id) => ({ id, label: "asset", detail: "no scenario read it" })),
      ...reply.notes.map((detail) => ({ id: "fuzz", label: "note", detail })),
    ],
    metrics: {},
    bytesOf: () => undefined,
  };
}

function causeOf(
  all: [FuzzDifference, ...FuzzDifference[]],
  label: string,
  withFlags: (...flags: string[]) => string,
): ReportedCause {
  const [{ id, at = [], edit = "", input }] = all;
  return {
    ...{ name: at.length > 0 ? at.join(", ") : input, label, edit },
    differences: all.map((each) => ({
      ...each,
      title: titleOf(each) + (each.observed ? `\nin ${each.observed}` : ""),
    })),
    choices: id
      ? [
          {
            text: "If it is a mistake, undo the edit. This keeps the finding as a test or a probe:",
            command: withFlags("--save"),
          },
          {
            text: "If it is intended, pass its id to --accept, and add this line to a commit's message:",
            command: `Vise-Accept: ${id}`,
          },
        ]
      : [],
  };
}

/** The command that makes the same comparison again. */
function commandFor({ since = "", seed }: FuzzReply, options: FuzzOptions, more: readonly string[]): string {
  const { time, runs, probes = [], modules = [], env = [], accept = [], testCommand = [] } = options;
  const valued = {
    since: [since.slice(0, 12)],
    seed: [seed],
    time: [time],
    runs: [runs],
    probe: probes,
    module: modules,
    env,
    accept,
  };
  const switches = {
    ...{ strict: options.strict, "no-tests": options.tests === false },
    ...{ "no-sandbox": options.sandbox === false, "no-trailers": options.trailers === false },
  };
  const words = [
    ...Object.entries(valued).flatMap(([flag, values]) =>
      values.flatMap((value) => (value === undefined ? [] : [`--${flag}`, String(value)])),
    ),
    ...Object.entries(switches).flatMap(([flag, isOn]) => (isOn ? `--${flag}` : [])),
    ...more,
    ...(testCommand.length > 0 ? ["--", ...testCommand] : []),
  ];
  return `vise fuzz ${words.map(shellWord).join(" ")}`;
}

function sourceOf(top: string, { file, lines }: FuzzPlace): string {
  const all = lines.length > 0 ? ifPresent(() => readFileSync(join(top, file), "utf8"))?.split(/\r?\n/) : undefined;
  const shown = all ? lines.slice(0, MOST_SOURCE_LINES) : [];
  return shown.map((line) => `${String(line).padStart(4)}  ${clip(all?.[line - 1] ?? "", 300)}`).join("\n");
}
