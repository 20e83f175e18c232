// What kept tests from running or passing, with its real cause.

import type { Trace } from "../../compare/trace.js";
import { NOT_FOUND } from "../../process/endings.js";
import { withoutAnsi } from "../../scrub/built-ins.js";
import { clip, countOf, listOf, tailOf } from "../../text/phrases.js";
import type { Run } from "./runner.js";

const OTHER_COMMAND = "give a test command after --, or pass --no-tests";
const NO_NETWORK =
  /\b(EAI_AGAIN|ENOTFOUND|ENETUNREACH|EHOSTUNREACH|ECONNREFUSED)\b|Network is unreachable|name resolution/;
/** What npm and node:test print at the end, whatever has happened. */
const SUMMARY = /^(npm (error|ERR!)|[#ℹ] \w+ [\d.]+$|1\.\.\d+$)/;
const NETWORK_REMEDY =
  "tests reach only the servers that they start and the services of vise.toml, so mock that server or declare it as a [[service]]";
const SURROUNDINGS_REMEDY =
  "if it passes in your own tree, it may need a variable, which --env NAME passes, or an ignored file, which a [setup] in vise.toml can make";
const NO_PACKAGE = /Cannot find (package|module) '[\w@]|No module named/;

/** The line of a runner's output that says best what went wrong. */
export function causeIn(output: string): string {
  const lines = tailOf(withoutAnsi(output), 2000).map((line) => line.trim());
  const patterns = [
    /^(Uncaught )?\w*Error\b.*: |^Cannot find (module|package)|not found$/,
    /\w*Error\b.*: |\berror TS\d+/,
    /^not ok|\bFAIL\b/,
  ];
  const [cause] = patterns.flatMap((pattern) => lines.find((line) => pattern.test(line)) ?? []);
  const line = cause ?? lines.findLast((each) => each !== "" && !SUMMARY.test(each));
  // TAP makes a comment of what a test prints.
  return line?.replace(/^# /, "") ?? "it printed no cause";
}

/** The scenarios that do not pass, and the files that never loaded although the run had its time. */
export function failuresIn(run: Run, files: readonly string[]): { traces: Trace[]; files: string[] } {
  const traces = [...run.traces.values()].filter(({ outcome }) => outcome !== "passes");
  const hasFailed = run.hasRunnerFailed ?? !(run.ending.kind === "exited" && run.ending.code === 0);
  // A file that a passing run left out is not one of the runner's, as a browser's tests are not.
  const unloaded =
    hasFailed && (traces.length === 0 || run.traces.size === 0) ? files.filter((file) => !run.traces.has(file)) : [];
  return { traces, files: [...new Set([...traces.map(({ scenario }) => scenario.file), ...unloaded])] };
}

/** A note on a run in which not all went well. `isVisesFault` says whether the files pass without vise, if that was tried. */
export function troubleOf(
  name: string,
  run: Run,
  files: readonly string[],
  isVisesFault?: boolean,
): string | undefined {
  const { ending, output, stalledSeconds, traces } = run;
  const failing = failuresIn(run, files);
  const [first, ...others] = failing.traces;
  const tests = [...traces.values()].filter(({ scenario }) => scenario.role === "test");
  const rest = `${countOf(tests.filter(({ outcome }) => outcome === "passes").length, "test")} passed`;
  if (run.wasStopped) return undefined;
  if (stalledSeconds !== undefined) {
    const hung = failing.traces.find(({ outcome }) => outcome === "does not end");
    const place = hung ? ` in ${placeOf(hung)}` : "";
    return `${name} was ended after ${stalledSeconds} s without progress${place}, and ${rest} before that; make it end, ${OTHER_COMMAND}`;
  }
  if (ending.kind === "exited" && ending.code === NOT_FOUND)
    return `${name} needs a program that is missing (${causeIn(output)}); install the project's packages, ${OTHER_COMMAND}`;
  if (failing.files.length === 0)
    return traces.size === 0 && files.length > 0 ? `${name} ran none of ${listOf(files)}; ${OTHER_COMMAND}` : undefined;

  const cause = first?.failure && first.scenario.role !== "loading" ? first.failure.message : causeIn(output);
  const what = first
    ? `${placeOf(first)} ${first.outcome}${others.length > 0 ? `, like ${listOf(others.map(placeOf), 2)}` : ""}`
    : `${listOf(failing.files)} did not load`;
  const told = `under ${name}, ${what} (${clip(cause, 300)}), and ${rest}`;
  if (isVisesFault)
    return `${told}; it passes without vise, so vise's own instrumentation is the cause, and its code is compared only as far as other tests reach it`;
  const needsNetwork = NO_NETWORK.test(cause) || NO_NETWORK.test(output);
  const remedy = needsNetwork
    ? NETWORK_REMEDY
    : NO_PACKAGE.test(cause)
      ? "install the project's packages"
      : SURROUNDINGS_REMEDY;
  return `${told}; ${isVisesFault === false ? "it fails without vise too, in the same checkout; " : ""}${remedy}`;
}

export function buildTroubleOf({ buildTrouble }: Run): string | undefined {
  if (buildTrouble === undefined) return undefined;
  return `the build fails on the counters that vise puts into the source (${clip(causeIn(buildTrouble), 300)}), so it was made without them; tests of the built code are compared, but only a test that imports the source makes a line count`;
}

function placeOf({ scenario: { file, line, title, role }, failure }: Trace): string {
  return role === "loading" ? file : `${file}:${failure?.step.line ?? line} ${JSON.stringify(title)}`;
}
