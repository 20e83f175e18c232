import type { Syntax } from "../command.js";

const run: Syntax = {
  summary: "Work towards OUTCOME, a sentence or a SPEC.md",
  operands: ["OUTCOME"],
  options: {
    from: { value: "REF", help: "Fork from this commit (default HEAD)" },
    verify: {
      value: "CMD",
      repeats: true,
      help: "A check that must pass (default: package.json's typecheck, build, test)",
    },
    "min-coverage": { value: "PCT", help: "A check that the probes execute this share of the changed lines" },
    fuzz: { value: "SECONDS", help: "A check that fuzzing for this long finds no difference from the fork" },
    "gate-timeout": { value: "S", help: "Seconds for each check (default 120)" },
    "gate-crash-pattern": { value: "RE", repeats: true, help: "Output that means a check itself crashed" },
    env: { value: "NAME", repeats: true, help: "Forward this variable to the checks" },
    "no-baseline": { help: "Do not check the untouched fork first" },
    contract: { value: "FILE", repeats: true, help: "Copy this file into the worktree, and freeze it" },
    scope: { value: "GLOB", repeats: true, help: "The only paths that may change" },
    model: { value: "MODEL", help: "An alias or PROVIDER:ID (default sonnet)" },
    effort: { value: "LEVEL", help: "low, medium, high (default), xhigh or max" },
    "no-effort": { help: "Send no effort, for a model that rejects one" },
    ladder: { value: "MODEL@EFFORT,…", help: "The model and effort of each attempt" },
    "base-url": { value: "URL", help: "Another endpoint for the model" },
    price: { value: "IN,OUT", help: "USD per million tokens, in place of the price list" },
    "max-attempts": { short: "n", value: "N", help: "Stop after this many attempts (default 3)" },
    "max-cost": { value: "USD", help: "Stop once the run has cost this much" },
    timeout: { value: "S", help: "Stop after this many seconds" },
    agent: { value: "NAME", help: "builtin (default), claude or codex" },
    "agent-cmd": { value: "CMD", help: "Any command as the agent, with the prompt on stdin" },
    link: { value: "PATH", repeats: true, help: "Link this ignored file into the worktree" },
    "no-install": { help: "Do not install dependencies in the worktree" },
    verbose: { short: "v", help: "Show tool calls and checks on stderr" },
    reasoning: { help: "Show the model's thinking too" },
    force: { help: "Start afresh, even if the outcome has passed" },
  },
};

const status: Syntax = {
  summary: "List the runs, with their tokens and cost",
  options: {
    all: { help: "In every repository" },
    since: { value: "WHEN", help: "Only those updated since: 7d, 24h, 90m or an ISO date" },
  },
};

const prune: Syntax = {
  summary: "Remove the worktrees of finished runs, and never a branch",
  options: { force: { help: "Also those with uncommitted work" } },
};

export const LOOP_VERBS: ReadonlyMap<string, Syntax> = new Map(Object.entries({ run, status, prune }));
