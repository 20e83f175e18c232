import * as v from "valibot";
import { costAt, type Price, tokensOf } from "../usage.js";
import { type CliAdapter, failedTurn, OWN_MODEL, wholeWorktree } from "./cli.js";
import { describeCall } from "./context.js";
import { remedyFor } from "./final-errors.js";

const text = v.fallback(v.string(), "");
const count = v.fallback(v.number(), 0);

const events = v.variant("type", [
  v.object({ type: v.literal("thread.started"), thread_id: v.string() }),
  v.object({
    type: v.literal("item.completed"),
    item: v.object({ type: text, text, command: text, changes: v.fallback(v.array(v.object({ path: text })), []) }),
  }),
  v.object({ type: v.literal("turn.failed"), error: v.object({ message: text }) }),
  v.object({
    type: v.literal("turn.completed"),
    usage: v.object({
      input_tokens: count,
      cached_input_tokens: count,
      cache_write_input_tokens: count,
      output_tokens: count,
    }),
  }),
]);

/** Codex reports no cost, so there is one only at the operator's price. */
export function codex(price: Price | undefined): CliAdapter {
  return {
    name: "codex",
    args: ({ choice }, { top, root, session }) => [
      ...["exec", "--json"],
      ...(choice.model === OWN_MODEL ? [] : ["--model", choice.model]),
      ...["--sandbox", "workspace-write", "--cd", root, "--config", `model_reasoning_effort=${choice.effort}`],
      ...wholeWorktree({ top, root }),
      ...(session ? ["resume", session] : []),
    ],
    readEvent(input, report, say) {
      const { success, output: event } = v.safeParse(events, input);
      if (!success) return;
      if (event.type === "thread.started") {
        report.session = event.thread_id;
      } else if (event.type === "item.completed") {
        const { type, text, command, changes } = event.item;
        report.answered ||= type !== "error";
        report.acted ||= type !== "reasoning" && type !== "error";
        const path = changes.map(({ path }) => path).join(", ");
        say(type === "reasoning" ? "thought" : "detail", text || describeCall(type, { path: command || path }));
      } else if (event.type === "turn.failed") {
        const why = event.error.message;
        report.turn = failedTurn(why, remedyFor(why));
      } else {
        const { input_tokens, cached_input_tokens: cacheRead, cache_write_input_tokens: cacheWrite } = event.usage;
        const input = Math.max(0, input_tokens - cacheRead - cacheWrite);
        const totals = { input, output: event.usage.output_tokens, cacheRead, cacheWrite };
        // Codex fills in zeros when its provider reported no usage.
        if (tokensOf(totals) > 0) report.totals = { ...totals, cost: price && costAt(price, totals) };
        report.turn = { kind: "done" };
      }
    },
  };
}
