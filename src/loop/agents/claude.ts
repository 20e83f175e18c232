import * as v from "valibot";
import type { Turn } from "../ports.js";
import { sumOf, tokensOf } from "../usage.js";
import { type CliAdapter, failedTurn, OWN_MODEL, type TurnReport, wholeWorktree } from "./cli.js";
import { describeCall, isPermanent } from "./context.js";
import { ADD_CREDIT, NAME_MODEL, remedyFor, SIGN_IN, TRY_BY_HAND } from "./final-errors.js";

const text = v.fallback(v.string(), "");
const count = v.fallback(v.number(), 0);

const result = v.object({
  type: v.literal("result"),
  subtype: text,
  // It can be true although the subtype is "success".
  is_error: v.fallback(v.boolean(), false),
  result: text,
  errors: v.fallback(v.array(v.string()), []),
  startup_failure_reason: text,
  api_error_status: v.nullish(v.number()),
  session_id: v.optional(v.string()),
  total_cost_usd: v.optional(v.number()),
  modelUsage: v.fallback(
    v.record(
      v.string(),
      v.object({
        inputTokens: count,
        outputTokens: count,
        cacheReadInputTokens: count,
        cacheCreationInputTokens: count,
      }),
    ),
    {},
  ),
});

const block = v.object({ type: text, text, thinking: text, name: text, input: v.optional(v.unknown()) });
const events = v.variant("type", [
  v.object({ type: v.literal("system"), subtype: text, claude_code_version: text, session_id: v.optional(v.string()) }),
  v.object({ type: v.literal("assistant"), error: text, message: v.object({ content: v.array(block) }) }),
  result,
]);

/** Before this version, a resumed session's totals start again from zero. */
const KEEPS_TOTALS_SINCE = "2.1.277";

/** The codes of errors and of failures to start that another try may cure. */
const PASSING = [
  ...["rate_limit", "overloaded", "server_error", "unknown", "max_output_tokens"],
  ...["worktree_unverified", "org_config_required_unavailable"],
  // The next try begins a new session.
  ...["resume_target_not_found", "session_held_by_background", "worktree_resume_refused"],
];

const REMEDIES: Record<string, string> = {
  authentication_failed: SIGN_IN,
  gateway_signin_required: SIGN_IN,
  org_config_refused: SIGN_IN,
  org_signin_ended: SIGN_IN,
  billing_error: ADD_CREDIT,
  model_not_found: NAME_MODEL,
  cli_version_too_old: "update Claude Code",
};

export const CLAUDE: CliAdapter = {
  name: "claude",
  // Without this, most failures to start give no result, and so no reason.
  env: { CLAUDE_CODE_STARTUP_FAILURE_RESULTS: "1" },
  args: ({ choice, budget }, { session, ...folders }) => [
    ...["-p", "--output-format", "stream-json", "--verbose"],
    ...(choice.model === OWN_MODEL ? [] : ["--model", choice.model]),
    ...[
      "--effort",
      choice.effort,
      "--permission-mode",
      "acceptEdits",
      "--allowedTools",
      "Bash,Read,Edit,Write,Glob,Grep",
    ],
    ...wholeWorktree(folders),
    ...(session ? ["--resume", session] : []),
    // Unlike the totals, this counts from the start of the call.
    ...(budget() < Infinity ? ["--max-budget-usd", String(Math.ceil(budget() * 1e4 - 1e-6) / 1e4)] : []),
  ],
  readEvent(input, report, say) {
    const { success, output: event } = v.safeParse(events, input);
    if (!success) return;
    if (event.type !== "assistant") report.session = event.session_id ?? report.session;
    if (event.type === "system" && event.subtype === "init") {
      report.startsAtZero = event.claude_code_version.localeCompare(KEEPS_TOTALS_SINCE, "en", { numeric: true }) < 0;
    }
    if (event.type === "result") readResult(event, report);
    if (event.type !== "assistant") return;
    report.remedy = remedyForCode(event.error);
    report.answered ||= event.error === "";
    for (const { type, text, thinking, name, input } of event.error ? [] : event.message.content) {
      const action = type === "tool_use" ? describeCall(name, input) : text;
      report.acted ||= action.trim() !== "";
      say(thinking ? "thought" : "detail", thinking || action);
    }
  },
};

function readResult(event: v.InferOutput<typeof result>, report: TurnReport): void {
  const models = Object.values(event.modelUsage).map((usage) => ({
    input: usage.inputTokens,
    output: usage.outputTokens,
    cacheRead: usage.cacheReadInputTokens,
    cacheWrite: usage.cacheCreationInputTokens,
  }));
  const totals = { ...sumOf(models), cost: event.total_cost_usd };
  // After a crash the totals are zero, whatever the session has spent.
  if (tokensOf(totals) > 0 || totals.cost) report.totals = totals;
  report.acted ||= !event.is_error && event.result.trim() !== "";
  report.turn = turnOf(event, report);
}

function turnOf(event: v.InferOutput<typeof result>, report: TurnReport): Turn {
  if (event.subtype === "success" && !event.is_error) return { kind: "done" };
  if (event.subtype === "error_max_budget_usd") return { kind: "out-of-money" };
  const why = [event.result, ...event.errors].filter(Boolean).join("; ") || event.subtype;
  if (event.subtype === "error_max_turns") return { kind: "botched", why };
  const remedy = remedyForCode(event.startup_failure_reason) ?? report.remedy ?? remedyFor(why);
  if (remedy || !isPermanent(event.api_error_status)) return failedTurn(why, remedy);
  return failedTurn(why, event.api_error_status === 401 ? SIGN_IN : TRY_BY_HAND);
}

function remedyForCode(code: string): string | undefined {
  return code === "" || PASSING.includes(code) ? undefined : (REMEDIES[code] ?? TRY_BY_HAND);
}
