import type { Group } from "../../diff/groups.js";
import { type FuzzDifference, type FuzzReply, fuzzHeadline, titleOf } from "../../fuzz/reply.js";
import { NOTHING_OBSERVED, type Observation } from "../../model/observation.js";
import type { Report } from "../../report/changes/model.js";
import { hashOf } from "../../util/hash.js";

export function fuzzReport(reply: FuzzReply): Report {
  const texts = new Map<string, Buffer>();
  const observed = (text: string): Observation => {
    texts.set(hashOf(text), Buffer.from(text));
    return { ...NOTHING_OBSERVED, value: { hash: hashOf(text), large: false } };
  };
  const groupsOf = (differences: FuzzDifference[], label: string): Group[] =>
    differences.map((difference) => ({
      label,
      changed: ["value"],
      members: [
        {
          id: difference.test
            ? [titleOf(difference), difference.observed].filter(Boolean).join(" — ")
            : difference.input,
          label,
          before: observed(difference.old),
          after: observed(difference.new),
        },
      ],
    }));
  const unreached = reply.lines.unreached.map((id) => ({
    id,
    label: "not reached",
    detail: "no input reached this changed line",
  }));
  return {
    command: "vise fuzz",
    headline: fuzzHeadline(reply),
    tone: reply.verdict === "clear" ? "neutral" : reply.verdict,
    next: reply.next,
    groups: [...groupsOf(reply.differences, "behavior"), ...groupsOf(reply.out_of_contract, "out of contract")],
    remarks: [...unreached, ...reply.notes.map((detail) => ({ id: "fuzz", label: "note", detail }))],
    metrics: {},
    bytesOf: (hash) => texts.get(hash),
  };
}
