import { fenced } from "../report/markdown-blocks.js";
import { coverageCheck, fuzzCheck } from "./checks/vise-checks.js";
import type { PreparedRun } from "./state/schema.js";

/** Everything that an agent with no memory needs for its next attempt. */
export function promptFor(run: PreparedRun): string {
  return [`# The outcome\n\n${run.outcome}`, rulesOf(run), historyOf(run)].filter(Boolean).join("\n\n");
}

function rulesOf({ ground, terms, fork }: PreparedRun): string {
  const list = (items: readonly string[]): string => items.map((item) => `\n  - ${item}`).join("");
  const rules = [
    "Make the outcome true by changing the files in this folder, a git worktree of your own. Nobody will answer questions.",
    ground.commands.length > 0 &&
      `When you stop, these commands must pass. Do not weaken them, or the tests that they run:${list(ground.commands)}`,
    ground.gated &&
      "`vise gate` must be green: what the program does is frozen, but for pins, which you must meet. `vise verify` shows what differs.",
    terms.minCoverage !== undefined &&
      `\`vise ${coverageCheck(fork, terms.minCoverage)}\` must pass: the frozen probes must run that share of the lines that you change.`,
    terms.fuzz !== undefined &&
      `\`vise ${fuzzCheck(fork, terms.fuzz)}\` must be clear: on any input, your code must do what the code that you were given does. Where it lists a change as not compared, write a test that reaches it.`,
    "Never run `vise record`, or touch vise.toml, vise.lock, .vise/blobs, .vise/journal.jsonl, a pin's spec or a protected file. `git clean -x` would.",
    terms.contracts.length > 0 &&
      `These files are the contract. Read them, and never change them:${list(terms.contracts.map(({ path }) => path))}`,
    terms.scope.length > 0 &&
      `Change, add or remove only paths that match these, whatever other instructions say:${list(terms.scope)}`,
    "Changing a file that you may not change ends the run at once, and your work is not accepted.",
    "The checks run in a fresh clone of your work. It has no ignored file or empty folder, and no package that you installed or edited by hand.",
    "Leave no scratch file behind, and do not commit, push or switch branches: what passes is committed for you.",
  ];
  return `# The rules\n\n${rules.flatMap((rule) => (rule ? `- ${rule}` : [])).join("\n")}`;
}

function historyOf({ timeline }: PreparedRun): string {
  const failed = timeline.findLast(({ verdict }) => verdict === "fail");
  const parts = [
    failed &&
      `The last attempt failed, and its changes are still here. Fix what this output shows:\n\n${fenced(failed.errors ?? "")}`,
    timeline.at(-1)?.verdict === "unfinished" &&
      "Your last turn was interrupted. See with `git status` how far it got, and finish it.",
  ].filter(Boolean);
  return parts.length > 0 ? `# So far\n\n${parts.join("\n\n")}` : "";
}
