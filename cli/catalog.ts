import type { CommandInfo, Listed, Option } from "./command.js";
import { LOOP_VERBS } from "./loop/syntax.js";

export const GLOBAL_OPTIONS: Readonly<Record<string, Option>> = {
  json: { help: "Print one JSON object on stdout" },
  dir: { short: "C", value: "DIR", help: "Run as if started in DIR" },
  help: { short: "h", help: "Show how to use a command" },
};

const jobs: Option = { value: "N", help: 'Run N probes at once, or "auto"' };
const probe: Option = { value: "ID", repeats: true, help: "Judge only this probe, or its cases, and no metric" };
const bail: Option = { help: "Stop at the first confirmed failure, trying recent failures first" };
const against: Option = {
  value: "REF",
  help: "Refuse unless the manifest, lockfile and blobs are REF's; REF...HEAD is the merge base",
};
const all: Option = { help: "Print every group of changes, and every id" };
const full: Option = { help: "Print every probe's own diff, with nothing cut" };
const report: Option = { value: "FILE", help: "Also write a report: FILE.md or FILE.html" };
const isolate: Option = { help: "Run in a sandbox with its own network and processes (Linux, bubblewrap)" };

const noSandbox: Option = { help: "Run builds, tests and commands without a sandbox" };

const search: Readonly<Record<string, Option>> = {
  module: { value: "FILE", repeats: true, help: "Call this module's exports, in place of the package's" },
  time: { value: "S", help: "Search for S seconds (default 10)" },
  runs: { value: "N", help: "Try N inputs, however long that takes" },
  seed: { value: "N", help: "Start the search from this seed" },
  "no-tests": { help: "Leave the project's tests out" },
};

/** Each command loads only when it is the one that runs. */
export const COMMANDS: ReadonlyMap<string, CommandInfo> = new Map(
  Object.entries<CommandInfo>({
    init: {
      group: "baseline",
      summary: "Write a starting vise.toml, the ignore lines and the agent's rules",
      options: { hooks: { value: "TOOL", help: "Also add vise's hooks to the settings of claude-code" } },
      load: () => import("./commands/init.js"),
    },
    add: {
      group: "baseline",
      summary: "Try a command, and append it to vise.toml as a probe",
      operands: ["ID", "[COMMAND…]"],
      options: {
        each: { value: "GLOB", help: "One probe for each matching file, whose path is $VISE_CASE" },
        "each-line": { value: "FILE", help: "One probe for each line of the file, which is $VISE_LINE" },
        call: { value: "CALL", repeats: true, help: "In place of a command, a call for the calls file of ID" },
        propose: { help: "Append to .vise/proposals.toml instead" },
      },
      load: () => import("./commands/add.js"),
    },
    capture: {
      group: "baseline",
      summary: "Find calls of the project's functions, and write them as a calls file",
      operands: ["[ID]", "[-- TEST COMMAND…]"],
      options: {
        ...search,
        "no-sandbox": noSandbox,
        propose: { help: "Declare the file in .vise/proposals.toml instead" },
      },
      load: () => import("./commands/capture.js"),
    },
    record: {
      group: "baseline",
      summary: "Freeze what the probes do now as the baseline",
      options: {
        preview: { help: "Show how the baseline would change, and write nothing" },
        accept: { value: "DIGEST", help: "Write only if the recording is the one that a preview showed" },
        "i-reviewed-the-diff": { help: "Print the changes, then replace the baseline" },
        new: { help: "Freeze only the probes that the baseline lacks, and print them" },
        at: { value: "REF", help: "With --new or --probe, run them on the code at REF" },
        "allow-dirty": { help: "Record although there are uncommitted changes" },
        probe: { ...probe, help: "Replace only this probe, or its cases" },
        all,
        full,
        report,
        jobs,
        isolate,
      },
      load: () => import("./commands/record.js"),
    },
    gate: {
      group: "baseline",
      summary: "Replay the probes, and give one verdict line and one exit code",
      options: { probe, quiet: { help: "Print the verdict line alone" }, against, bail, jobs, isolate },
      load: () => import("./commands/gate.js"),
    },
    verify: {
      group: "baseline",
      summary: "Judge like gate, and show the diffs and metric deltas",
      options: { probe, all, full, report, against, bail, jobs, isolate },
      load: () => import("./commands/verify.js"),
    },
    fuzz: {
      group: "compare",
      summary: "Run the old code and the new on your tests and on new inputs, and show where they differ",
      operands: ["[-- TEST COMMAND…]"],
      options: {
        since: { value: "REF", help: "The old code (default: the baseline's last change, or HEAD)" },
        probe: { ...probe, help: "Vary only this probe's inputs" },
        ...search,
        strict: { help: "Be red also for inputs of a type that no example allows" },
        save: { help: "Keep the findings, as tests or as a probe's calls or cases" },
        accept: { value: "ID", repeats: true, help: "Accept this cause, or this place that was not compared" },
        "no-trailers": { help: "Ignore the Vise-Accept trailers since REF, and what was accepted in a review" },
        env: { value: "NAME", repeats: true, help: "Pass this variable to both sides, and mask its value" },
        "no-sandbox": noSandbox,
        report,
      },
      load: () => import("./commands/fuzz.js"),
    },
    review: {
      group: "compare",
      summary: "Accept or reject each change that fuzz or the gate found, with one key",
      options: { jobs },
      load: () => import("./commands/review.js"),
    },
    diff: {
      group: "inspect",
      summary: "Show how the baseline differs from the one at REF (default HEAD)",
      operands: ["[REF]"],
      options: { all, full, report },
      load: () => import("./commands/diff.js"),
    },
    show: {
      group: "inspect",
      summary: "Print what the baseline froze for one probe, without running it",
      operands: ["ID"],
      options: { only: { value: "NAME", help: "Print only stdout, stderr, value or the file at this path" } },
      load: () => import("./commands/show.js"),
    },
    merge: {
      group: "baseline",
      summary: "After a git merge or rebase, join both sides' baselines and bring back their blobs",
      load: () => import("./commands/merge.js"),
    },
    coverage: {
      group: "inspect",
      summary: "Show which of the changed lines the probes execute",
      options: {
        since: { value: "REF", help: "Take the lines changed since REF (default: the last commit of vise.lock)" },
        all: { help: "Take every source line" },
        line: { value: "FILE:N", help: "Name the probes that reach this line" },
        "fail-under": { value: "PCT", help: "Exit 1 unless this share of the lines was executed" },
        report,
        lcov: { value: "FILE", help: "Also write the lines as LCOV" },
        jobs,
      },
      load: () => import("./commands/coverage.js"),
    },
    run: {
      group: "inspect",
      summary: "Run one probe as the gate would, and stream its output uncompared",
      operands: ["ID"],
      options: { isolate },
      load: () => import("./commands/run.js"),
    },
    status: {
      group: "inspect",
      summary: "Show the whole situation, without running a probe",
      load: () => import("./commands/status.js"),
    },
    doctor: {
      group: "inspect",
      summary: "Check that the project is ready for an agent and for another clone",
      load: () => import("./commands/doctor.js"),
    },
    loop: {
      group: "agents",
      summary: "Run a coding agent in its own worktree until the checks and the gate accept its work",
      verbs: LOOP_VERBS,
      load: () => import("./commands/loop.js"),
    },
    skills: {
      group: "agents",
      summary: "Print a guide for an agent",
      verbs: new Map([
        ["get", { summary: "Print the guide NAME; core covers the gate and the loop", operands: ["NAME"] }],
      ]),
      load: () => import("./commands/skills.js"),
    },
    hook: {
      group: "agents",
      summary: "Answer a coding tool's hook; TOOL is claude-code",
      operands: ["TOOL"],
      load: () => import("./commands/hook.js"),
    },
    version: {
      group: "other",
      summary: "Print vise's version",
      load: () => import("./commands/version.js"),
    },
  }),
);

/** Help describes this catalog, so it is answered beside it and not from inside it. */
export const HELP: Listed = {
  group: "other",
  summary: "List the commands, or explain one",
  operands: ["[COMMAND]", "[SUBCOMMAND]"],
};
