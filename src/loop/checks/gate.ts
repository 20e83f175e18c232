import type { Outcome } from "../../reply/outcome.js";
import { failureDigest, verdictLine } from "../../reply/text.js";
import { clip } from "../../text/phrases.js";
import type { CheckResult } from "../ports.js";

/** What the gate's reply means for the run. The gate has already confirmed each mismatch. */
export function resultOfGate(reply: Outcome): CheckResult {
  const summary = clip(verdictLine(reply), 400);
  const { action, detail } = reply.next;
  if (reply.verdict === "green") return { kind: "pass", summary };
  const errors = failureDigest(reply);
  switch (action) {
    case "revert":
    case "build":
    case "fix_probe":
      return { kind: "fail", summary, errors };
    case "quarantine_ack": {
      // The exit code puts a flake first. Here a real failure beside it is worth more, since the agent can act on it.
      const isReal = reply.classes?.some((name) => name === "behavior" || name === "unmet");
      return { kind: isReal ? "fail" : "inconclusive", summary, errors, flake: true };
    }
    default:
      return { kind: "halt", summary: `the gate needs a person: ${clip(detail, 600)}`, errors };
  }
}
