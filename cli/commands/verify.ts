import { type VerifyReply, verify } from "../../src/actions/verify.js";
import { countedGroups, idsOfGroup } from "../../src/diff/groups.js";
import { SEE_WHOLE } from "../../src/reply/text.js";
import { inert } from "../../src/text/inert.js";
import { type Answer, gateOptionsOf, type Invocation } from "../command.js";
import {
  adviceOnCuts,
  diffLines,
  errorAnswer,
  failureLines,
  isMisuse,
  metricLines,
  summaryLines,
} from "../render/outcome.js";
import { bold } from "../render/paint.js";

export default async function verifyCommand(call: Invocation): Promise<Answer> {
  const [all, full] = [call.has("all"), call.has("full")];
  const reply = await verify({ ...gateOptionsOf(call), all, full, report: call.value("report") });
  if (isMisuse(reply)) return errorAnswer(reply);
  return {
    reply,
    stdout: () => [
      ...(full ? failureLines(reply, Infinity) : briefLines(reply, all)),
      ...metricLines(reply),
      ...summaryLines(reply),
    ],
  };
}

function briefLines(reply: VerifyReply, all: boolean): string[] {
  const { groups = [], failures = {} } = reply;
  const grouped = new Set(groups.flatMap(({ ids }) => ids));
  const ungrouped = Object.fromEntries(Object.entries(failures).filter(([id]) => !grouped.has(id)));
  const lines = [...failureLines({ ...reply, failures: ungrouped }), ...groupLines(reply, all)];
  const diffs = [...Object.values(ungrouped), ...groups].map(({ diff }) => diff);
  return [...lines, ...adviceOnCuts(diffs, SEE_WHOLE)];
}

function groupLines({ groups = [], failures = {} }: VerifyReply, all: boolean): string[] {
  const shown = groups.filter(({ diff }) => diff !== undefined);
  const lines = shown.flatMap(({ ids, diff }) => {
    const failure = failures[ids[0] ?? ""];
    return [
      `${bold(idsOfGroup(ids, all))} [${failure?.class}] ${inert(failure?.detail ?? "")}`,
      ...diffLines(diff),
      "",
    ];
  });
  return [...lines, ...countedGroups(groups.slice(shown.length))];
}
