import { expect } from "vitest";
import { Refusal } from "../../src/model/failure.js";

export interface Finished {
  exit: number | undefined;
  signal: string | undefined;
  stdout: string;
  stderr: string;
  /** stdout, then stderr. */
  output: string;
}

export const STACK_TRACE = /(^|\\n)\s+at .*:\d+:\d+/m;

/** Checks what every `--json` reply promises, and returns it parsed. */
export function parseReply({ exit, stdout, stderr }: Finished) {
  expect(stdout, `one object and a newline; stderr was: ${stderr}`).toMatch(/^\{.*\}\n$/s);
  const reply = JSON.parse(stdout);
  expect(reply).toMatchObject({
    v: 1,
    cmd: expect.any(String),
    exit,
    next: { action: expect.stringMatching(/^[a-z_]+$/), detail: expect.stringMatching(/\S/) },
  });
  expect(stderr).not.toMatch(STACK_TRACE);
  return reply;
}

type Reply = ReturnType<typeof parseReply>;

const OUTCOMES = {
  green: { exit: 0, verdict: "green", action: "proceed" },
  behavior: { exit: 1, verdict: "red", action: "revert" },
  fix_probe: { exit: 2, verdict: "indeterminate", action: "fix_probe" },
  human: { exit: 2, verdict: "indeterminate", action: "human" },
  fix_invocation: { exit: 2, verdict: "indeterminate", action: "fix_invocation" },
  flake: { exit: 3, verdict: "indeterminate", action: "quarantine_ack" },
  record_first: { exit: 4, verdict: "indeterminate", action: "record_first" },
  metric: { exit: 5, verdict: "red", action: "revert" },
  unmet: { exit: 6, verdict: "red", action: "build" },
};

/** Checks exit, verdict and action together and, when given, exactly which ids failed. */
export function expectOutcome(reply: Reply, outcome: keyof typeof OUTCOMES, failing?: string[]): void {
  const context = JSON.stringify(reply).slice(0, 2000);
  expect({ exit: reply.exit, verdict: reply.verdict, action: reply.next.action }, context).toEqual(OUTCOMES[outcome]);
  if (failing) expect(Object.keys(reply.failures ?? {}).sort(), context).toEqual([...failing].sort());
}

/** All the prose of a reply: each failure's cause, then the remedy. */
export function explanation(reply: Reply): string {
  const failures: { detail: string }[] = Object.values(reply.failures ?? {});
  return [...failures.map((failure) => failure.detail), reply.next.detail].join("\n");
}

/** A reply's `counts`, with zero for whatever is not named. */
export function counts(named: Record<string, number>) {
  return { declared: 0, pass: 0, behavior: 0, flaky: 0, harness: 0, metric: 0, unmet: 0, skipped: 0, ...named };
}

/** How a function of the source refuses. The test fails if it goes through, crashes or gives no remedy. */
export function refusalFrom(attempt: () => unknown) {
  try {
    attempt();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { kind, cause, remedy } = error.failure;
    expect(remedy).toMatch(/\w/);
    return { key: error.key, kind, detail: `${cause}; ${remedy}` };
  }
  throw new Error("It was not refused");
}
