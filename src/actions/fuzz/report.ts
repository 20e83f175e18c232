import type { Group } from "../../diff/groups.js";
import { NOTHING_OBSERVED, type Observation } from "../../model/observation.js";
import { type FuzzDifference, type FuzzReply, fuzzHeadline, titleOf } from "../../reply/fuzz.js";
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
  const unreached = [
    ...reply.not_compared.map(({ id, place, why }) => ({ id: place, label: "not compared", detail: `${why} (${id})` })),
    ...reply.accepted.map(({ id, place, why }) => ({ id: place, label: "accepted", detail: `${why} (${id})` })),
    ...reply.assets.map((id) => ({ id, label: "asset", detail: "no scenario read it" })),
  ];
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
