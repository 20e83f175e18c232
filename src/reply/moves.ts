import { MOVED } from "../verdict/move-failures.js";
import type { AnyOutcome, FailureReply } from "./outcome.js";

/** For a reader. The failures that only say that a probe moved have one message, and become one, under `@moved`. */
export function withMovesFolded<Reply extends AnyOutcome>(outcome: Reply): Reply {
  if (!outcome.failures) return outcome;
  const keyOf = (id: string, { move, got }: FailureReply): string => (move && !got ? MOVED : id);
  const entries = Object.entries(outcome.failures).map(([id, failure]) => [keyOf(id, failure), failure]);
  return { ...outcome, failures: Object.fromEntries(entries) };
}
