// From the logs of a run to its traces. Only their heads stay in memory.

import { closeSync, openSync, readdirSync, readSync } from "node:fs";
import { join } from "node:path";
import type { Observation, Scenario, Trace } from "../../compare/trace.js";
import { streamFile } from "../../util/files.js";
import { append } from "../../util/lists.js";
import { LOG_SUFFIX, type LogEntry } from "./log.js";

export interface Logged {
  traces: Map<string, Trace>;
  /** For each scenario, the test files that ran in the same memory. */
  sharing: Map<string, ReadonlySet<string>>;
  /** The changed places that ran outside any test or hook, in a process that went on to pass one. */
  loaded: Set<number>;
  /** Whether any test runner reported a failure. Undefined where none reported. */
  hasRunnerFailed: boolean | undefined;
}

export interface Meaning {
  placesAt(counter: number): readonly number[];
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
  const placesOf = (counters: readonly number[]): number[] => counters.flatMap((counter) => meaning.placesAt(counter));
  const parts = new Map<string, (Line & { entry: { child: string; digest: string; ran: number[] } })[]>();
  for (const { entry, body } of logs.flat()) if ("partOf" in entry) append(parts, entry.partOf, { entry, body });
  // A thread, a global setup or a service may serve any test.
  const strays = logs
    .filter((lines) => !lines.some(({ entry }) => "started" in entry || "partOf" in entry))
    .flatMap((lines) => lines.flatMap(({ entry }) => ("ran" in entry ? placesOf(entry.ran) : [])));
  const result: Logged = { traces: new Map(), sharing: new Map(), loaded: new Set(strays), hasRunnerFailed: undefined };

  for (const lines of logs) {
    const fresh = () => ({
      files: new Set<string>(),
      loaded: [] as number[],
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
        result.sharing.set(scenario.id, memory.files.add(scenario.file));
        result.traces.set(scenario.id, unfinished(scenario));
      } else if ("ended" in entry) {
        const { ended, outcome, failure, isTimed, draws } = entry;
        const own = (parts.get(ended) ?? []).toSorted((a, b) => a.entry.child.localeCompare(b.entry.child, "en"));
        const all = [{ entry, body }, ...own];
        const reached = [...new Set(all.flatMap((each) => placesOf(each.entry.ran)))];
        memory.isExposed ||= reached.length > 0;
        const scenario = scenarios.get(ended) as Scenario;
        if (outcome === "passes" && scenario.role !== "loading")
          for (const place of memory.loaded.splice(0)) result.loaded.add(place);
        result.traces.set(ended, {
          ...{ scenario, outcome, failure, isTimed, draws, reached, isExposed: memory.isExposed },
          digest: all.map((each) => each.entry.digest).join(),
          observations: () => all.flatMap((each) => observationsAt(each.body)),
        });
      } else if (!("partOf" in entry)) {
        memory.loaded.push(...placesOf(entry.ran));
        memory.isExposed ||= memory.loaded.length > 0;
      }
    }
    // A script that declares no test is one itself.
    const isScript = [...scenarios.values()].every(
      ({ role, id }) => role === "loading" && result.traces.get(id)?.outcome === "passes",
    );
    if (isScript) for (const place of memory.loaded) result.loaded.add(place);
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
