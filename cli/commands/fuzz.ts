import { fuzz } from "../../src/actions/fuzz/fuzz.js";
import { byCause, type FuzzDifference, type FuzzPlace, fuzzHeadline } from "../../src/reply/fuzz.js";
import type { ProgressEvent } from "../../src/run/options.js";
import { inert } from "../../src/text/inert.js";
import { clip, listOf } from "../../src/text/phrases.js";
import { type Answer, type Invocation, searchOptionsOf } from "../command.js";
import { remark } from "../output.js";
import { annotationsOf } from "../render/annotations.js";
import { causeLines, differenceLines } from "../render/causes.js";
import { nextLine } from "../render/outcome.js";
import { bold, dim, yellow } from "../render/paint.js";
import { announcePhase } from "../render/progress.js";

const OUT_OF_CONTRACT = `${yellow("out of contract:")} `;
const MOST_CAUSES = 20;
const MOST_OUT_OF_CONTRACT = 3;
const MOST_ROWS = 4;
const MOST_PLACES = 20;
/** `timeout` and npm each send their signal twice: to the process, and to its group. */
const SAME_SIGNAL_MS = 300;

export default async function fuzzCommand(call: Invocation): Promise<Answer> {
  const { has, value, values, common } = call;
  const stopping = new AbortController();
  let stage: string | undefined;
  let hasSides = false;
  const onEvent = (event: ProgressEvent): void => {
    if (event.type === "progress" && event.stage !== stage) {
      // Until the sides are built, nothing has been found that an interrupt could print.
      if (stage !== undefined && !hasSides) stopOnInterrupt(stopping);
      [hasSides, stage] = [stage !== undefined, event.stage];
      announcePhase(event);
    }
    common.onEvent?.(event);
  };
  const reply = await fuzz({
    ...{ ...common, ...searchOptionsOf(call), onEvent, stop: stopping.signal },
    ...{ since: value("since"), probes: values("probe"), env: values("env"), report: value("report") },
    ...{ strict: has("strict"), save: has("save"), sandbox: !has("no-sandbox") },
    ...{ accept: values("accept"), trailers: !has("no-trailers") },
  });
  const { differences, out_of_contract: others, notes } = reply;
  const causes = byCause(has("strict") ? [...differences, ...others] : differences);
  const aside = has("strict") ? [] : others.slice(0, MOST_OUT_OF_CONTRACT);
  const forThisRun = reply.accepted.map(({ id }) => id).filter((id) => values("accept").includes(id));
  const isSeedWorthTelling = causes.length > 0 && reply.inputs + reply.variations > 0 && value("seed") === undefined;
  if (process.env.GITHUB_ACTIONS === "true")
    remark(
      annotationsOf(
        causes.map(([first]) => first),
        reply.not_compared,
      ),
    );
  const stdout = (): string[] => [
    ...causes
      .slice(0, MOST_CAUSES)
      .flatMap((cause) => causeLines(cause, (each) => (others.includes(each) ? OUT_OF_CONTRACT : ""))),
    ...leftOut(causes.length - MOST_CAUSES, causes.length === MOST_CAUSES + 1 ? "cause" : "causes"),
    ...aside.flatMap((difference) => [...differenceLines(shortened(difference), OUT_OF_CONTRACT), ""]),
    ...leftOut(has("strict") ? 0 : others.length - aside.length, "out of contract"),
    ...notes.map((note) => `${dim("note:")} ${inert(clip(note, 1000))}`),
    ...placeLines("accepted", reply.accepted),
    ...(forThisRun.length > 0
      ? [
          `${dim("note:")} --accept holds for this run; to keep it, add \`Vise-Accept: ${forThisRun.join(" ")}\` to the commit's message`,
        ]
      : []),
    ...(reply.assets.length > 0 ? [`${dim("assets:")} ${inert(listOf(reply.assets, 10))}`] : []),
    ...placeLines("not compared", reply.not_compared),
    bold(fuzzHeadline(reply)),
    ...(isSeedWorthTelling ? [`${dim("seed:")} ${reply.seed}`] : []),
    nextLine(reply),
  ];
  return { reply, stdout };
}

function leftOut(count: number, what: string): string[] {
  return count > 0 ? [dim(`… and ${count} more ${what}; --json lists them`)] : [];
}

function placeLines(label: string, places: readonly FuzzPlace[]): string[] {
  const lines = places
    .slice(0, MOST_PLACES)
    .map(
      ({ id, place, why }) =>
        `${yellow(`${label}:`)} ${inert(`${clip(place, 200)}: ${clip(why, 300)}`)} ${dim(`[${id}]`)}`,
    );
  return [...lines, ...leftOut(places.length - lines.length, label)];
}

function shortened(difference: FuzzDifference): FuzzDifference {
  const rows = difference.diff.split("\n").filter((row) => /^[-+]/.test(row));
  const more = rows.length > MOST_ROWS ? ["… and more differs; --strict prints it"] : [];
  return { ...difference, diff: [...rows.slice(0, MOST_ROWS), ...more].join("\n") };
}

/** The first signal ends the search, so that its findings are printed. A later one ends vise. */
function stopOnInterrupt(stopping: AbortController): void {
  let firstAt: number | undefined;
  for (const signal of ["SIGINT", "SIGTERM"] as const) {
    const listeners = process.listeners(signal);
    process.removeAllListeners(signal).on(signal, () => {
      firstAt ??= performance.now();
      stopping.abort();
      if (performance.now() - firstAt > SAME_SIGNAL_MS) for (const listener of listeners) listener(signal);
    });
  }
}
