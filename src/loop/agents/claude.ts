import * as v from "valibot";
import type { Turn } from "../ports.js";
import { sumOf, tokensOf } from "../usage.js";
import { type CliAdapter, OWN_MODEL, type TurnReport } from "./cli.js";
import { describeCall, isPermanent } from "./context.js";

const text = v.fallback(v.string(), "");
const count = v.fallback(v.number(), 0);

const result = v.object({
  type: v.literal("result"),
  subtype: text,
  // It can be true although the subtype is "success".
  is_error: v.fallback(v.boolean(), false),
  result: text,
  errors: v.fallback(v.array(v.string()), []),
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
  v.object({ type: v.literal("system"), session_id: v.optional(v.string()) }),
  v.object({ type: v.literal("assistant"), error: text, message: v.object({ content: v.array(block) }) }),
  result,
]);

const PASSING_ERRORS = ["rate_limit", "overloaded", "server_error", "unknown", "max_output_tokens"];

export const CLAUDE: CliAdapter = {
  name: "claude",
  args: ({ choice, budget }, { session }) => [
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
    ...(session ? ["--resume", session] : []),
    // Unlike the totals, this counts from the start of the call.
    ...(budget() < Infinity ? ["--max-budget-usd", String(Math.ceil(budget() * 1e4 - 1e-6) / 1e4)] : []),
  ],
  readEvent(input, report, say) {
    const { success, output: event } = v.safeParse(events, input);
    if (!success) return;
    if (event.type !== "assistant") report.session = event.session_id ?? report.session;
    if (event.type === "result") readResult(event, report);
    if (event.type !== "assistant") return;
    report.isHopeless = event.error !== "" && !PASSING_ERRORS.includes(event.error);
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

function turnOf(event: v.InferOutput<typeof result>, { isHopeless }: TurnReport): Turn {
  if (event.subtype === "success" && !event.is_error) return { kind: "done" };
  if (event.subtype === "error_max_budget_usd") return { kind: "out-of-money" };
  const why = [event.result, ...event.errors].filter(Boolean).join("; ") || event.subtype;
  if (event.subtype === "error_max_turns") return { kind: "botched", why };
  return { kind: isHopeless || isPermanent(event.api_error_status) ? "refused" : "unreachable", why };
}
