import * as v from "valibot";
import { costAt, type Price } from "../usage.js";
import { type CliAdapter, OWN_MODEL } from "./cli.js";
import { describeCall } from "./context.js";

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

/** Codex gives no code for a failure, only the words. */
const PERMANENT = /\b40[0134]\b|unauthorized|not logged in|model.*(not supported|not found|does not exist)/i;

/** Codex reports no cost, so there is one only at the operator's price. */
export function codex(price: Price | undefined): CliAdapter {
  return {
    name: "codex",
    args: ({ choice }, { root, session }) => [
      ...["exec", "--json"],
      ...(choice.model === OWN_MODEL ? [] : ["--model", choice.model]),
      ...["--sandbox", "workspace-write", "--cd", root, "--config", `model_reasoning_effort=${choice.effort}`],
      ...(session ? ["resume", session] : []),
    ],
    readEvent(input, report, say) {
      const { success, output: event } = v.safeParse(events, input);
      if (!success) return;
      if (event.type === "thread.started") {
        report.session = event.thread_id;
      } else if (event.type === "item.completed") {
        const { type, text, command, changes } = event.item;
        report.acted ||= type !== "reasoning" && type !== "error";
        const path = changes.map(({ path }) => path).join(", ");
        say(type === "reasoning" ? "thought" : "detail", text || describeCall(type, { path: command || path }));
      } else if (event.type === "turn.failed") {
        const why = event.error.message;
        report.turn = { kind: PERMANENT.test(why) ? "refused" : "unreachable", why };
      } else {
        const { input_tokens, cached_input_tokens: cacheRead, cache_write_input_tokens: cacheWrite } = event.usage;
        const input = Math.max(0, input_tokens - cacheRead - cacheWrite);
        const totals = { input, output: event.usage.output_tokens, cacheRead, cacheWrite };
        report.totals = { ...totals, cost: price && costAt(price, totals) };
        report.turn = { kind: "done" };
      }
    },
  };
}
