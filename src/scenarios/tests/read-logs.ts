// From the logs of a run to its traces. Only their heads stay in memory.

import { closeSync, openSync, readdirSync, readSync } from "node:fs";
import { join } from "node:path";
import type { Witness } from "../../compare/change/place.js";
import type { Observation, Scenario, Trace } from "../../compare/trace.js";
import { streamFile } from "../../util/files.js";
import { append } from "../../util/lists.js";
import { LOG_SUFFIX, type LogEntry, type Report } from "./log.js";

export interface Logged {
  traces: Map<string, Trace>;
  /** For each scenario, the test files that ran in the same memory. */
  sharing: Map<string, ReadonlySet<string>>;
  /** What was reported as test files loaded, in a process that went on to pass a test. */
  loaded: Set<Witness>;
  /** Whether any test runner reported a failure. Undefined where none reported. */
  hasRunnerFailed: boolean | undefined;
}

export interface Meaning {
  /** Only those of the change. */
  witnessesIn(reports: readonly Report[]): Witness[];
  /** Whether every scenario may be affected by the change. */
  isAllExposed: boolean;
}

interface Line {
  entry: LogEntry;
  /** Where its observations are. */
  body: { path: string; start: number; end: number };
}

const [NEWLINE, TAB] = [0x0a, 0x09];

export function readLogs(folder: string, meaning: Meaning): Logged {
  const logs = logsIn(folder).map((path) => new LogReader(path).read());
  const { witnessesIn } = meaning;
  const parts = new Map<string, (Line & { entry: { child: string; digest: string; ran: Report[] } })[]>();
  for (const { entry, body } of logs.flat()) if ("partOf" in entry) append(parts, entry.partOf, { entry, body });
  // A thread, a global setup or a service may serve any test. A test that vise did not recognize has compared nothing.
  const strays = logs
    .filter((lines) => !lines.some(({ entry }) => "started" in entry || "partOf" in entry))
    .flatMap((lines) =>
      lines.flatMap(({ entry }) => ("isInRunner" in entry && !entry.isInRunner ? witnessesIn(entry.ran) : [])),
    );
  const result: Logged = { traces: new Map(), sharing: new Map(), loaded: new Set(strays), hasRunnerFailed: undefined };

  for (const lines of logs) {
    const fresh = () => ({
      files: new Set<string>(),
      loaded: [] as Witness[],
      /** It is a test file's imports if such a file starts next, and may otherwise be a test that vise cannot see. */
      unexplained: [] as Witness[],
      isExposed: meaning.isAllExposed || strays.length > 0,
    });
    let memory = fresh();
    const scenarios = new Map<string, Scenario>();
    for (const { entry, body } of lines) {
      if ("isFresh" in entry) memory = fresh();
      else if ("runnerExit" in entry) result.hasRunnerFailed ||= entry.runnerExit !== 0;
      else if ("started" in entry) {
        const scenario = entry.started;
        scenarios.set(scenario.id, scenario);
        const before = memory.unexplained.splice(0);
        if (scenario.role === "loading") memory.loaded.push(...before);
        result.sharing.set(scenario.id, memory.files.add(scenario.file));
        result.traces.set(scenario.id, unfinished(scenario));
      } else if ("ended" in entry) {
        const { ended, outcome, failure, milliseconds, isTimed, draws } = entry;
        const own = (parts.get(ended) ?? []).toSorted((a, b) => a.entry.child.localeCompare(b.entry.child, "en"));
        const all = [{ entry, body }, ...own];
        const reached = [...new Set(all.flatMap((each) => witnessesIn(each.entry.ran)))];
        memory.isExposed ||= reached.length > 0;
        const scenario = scenarios.get(ended) as Scenario;
        if (outcome === "passes" && scenario.role !== "loading")
          for (const place of memory.loaded.splice(0)) result.loaded.add(place);
        result.traces.set(ended, {
          ...{ scenario, outcome, failure, milliseconds, isTimed, draws, reached, isExposed: memory.isExposed },
          digest: all.map((each) => each.entry.digest).join(),
          observations: () => all.flatMap((each) => observationsAt(each.body)),
        });
      } else if (!("partOf" in entry)) {
        const witnesses = witnessesIn(entry.ran);
        (entry.isLoading ? memory.loaded : memory.unexplained).push(...witnesses);
        memory.isExposed ||= witnesses.length > 0;
      }
    }
    // A script that declares no test is one itself.
    const isScript =
      scenarios.size > 0 &&
      [...scenarios.values()].every(
        ({ role, id }) => role === "loading" && result.traces.get(id)?.outcome === "passes",
      );
    if (isScript) for (const place of [...memory.loaded, ...memory.unexplained]) result.loaded.add(place);
  }
  return result;
}

export function logsIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith(LOG_SUFFIX))
    .sort()
    .map((name) => join(folder, name));
}

/** What it ran is unknown, so it may have been the change. */
export function unfinished(scenario: Scenario): Trace {
  const facts = { digest: "", reached: [], isExposed: true, isTimed: false, draws: 0 };
  return { scenario, outcome: "does not end", observations: () => [], ...facts };
}

/** Reads a log as it grows. A process that is killed may leave half a line, which is never read. */
export class LogReader {
  /** Of the first line that is not read yet. */
  #offset = 0;

  constructor(readonly path: string) {}

  read(): Line[] {
    const lines: Line[] = [];
    let [position, head, bodyStart]: [number, Buffer[], number | undefined] = [this.#offset, [], undefined];
    const take = (bytes: Buffer): void => {
      for (let from = 0; from < bytes.length; ) {
        const newline = bytes.indexOf(NEWLINE, from);
        const piece = bytes.subarray(from, newline < 0 ? bytes.length : newline);
        if (bodyStart === undefined) {
          const tab = piece.indexOf(TAB);
          head.push(Buffer.from(tab < 0 ? piece : piece.subarray(0, tab)));
          if (tab >= 0) bodyStart = position + from + tab + 1;
        }
        if (newline < 0) break;
        const end = position + newline;
        lines.push({
          entry: JSON.parse(Buffer.concat(head).toString()),
          body: { path: this.path, start: bodyStart ?? end, end },
        });
        [head, bodyStart, from, this.#offset] = [[], undefined, newline + 1, end + 1];
      }
      position += bytes.length;
    };
    streamFile(this.path, take, this.#offset);
    return lines;
  }
}

function observationsAt({ path, start, end }: Line["body"]): Observation[] {
  const bytes = Buffer.allocUnsafe(end - start);
  const file = openSync(path, "r");
  try {
    readSync(file, bytes, 0, bytes.length, start);
  } finally {
    closeSync(file);
  }
  return JSON.parse(bytes.toString());
}
