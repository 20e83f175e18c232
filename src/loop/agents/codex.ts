import * as v from "valibot";
import { costAt, type Price } from "../usage.js";
import { type Dialect, OWN_MODEL } from "./cli.js";
import { describeCall } from "./site.js";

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
export function codex(price: Price | undefined): Dialect {
  return {
    name: "codex",
    args: ({ rung }, { root, session }) => [
      ...["exec", "--json"],
      ...(rung.model === OWN_MODEL ? [] : ["--model", rung.model]),
      ...["--sandbox", "workspace-write", "--cd", root, "--config", `model_reasoning_effort=${rung.effort}`],
      ...(session ? ["resume", session] : []),
    ],
    hear(input, account, say) {
      const { success, output: event } = v.safeParse(events, input);
      if (!success) return;
      if (event.type === "thread.started") {
        account.session = event.thread_id;
      } else if (event.type === "item.completed") {
        const { type, text, command, changes } = event.item;
        account.acted ||= type !== "reasoning" && type !== "error";
        const path = changes.map(({ path }) => path).join(", ");
        say(type === "reasoning" ? "thought" : "detail", text || describeCall(type, { path: command || path }));
      } else if (event.type === "turn.failed") {
        const why = event.error.message;
        account.turn = { kind: PERMANENT.test(why) ? "refused" : "unreachable", why };
      } else {
        const { input_tokens, cached_input_tokens: cacheRead, cache_write_input_tokens: cacheWrite } = event.usage;
        const input = Math.max(0, input_tokens - cacheRead - cacheWrite);
        const totals = { input, output: event.usage.output_tokens, cacheRead, cacheWrite };
        account.totals = { ...totals, cost: price && costAt(price, totals) };
        account.turn = { kind: "done" };
      }
    },
  };
}
