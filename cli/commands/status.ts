import { type StatusReply, status } from "../../src/actions/status/status.js";
import { inert } from "../../src/text/inert.js";
import { clip, countOf, listOf } from "../../src/text/phrases.js";
import type { Answer, Invocation } from "../command.js";
import { nextLine } from "../render/outcome.js";
import { bold } from "../render/paint.js";

const MOST_DRIFT = 10;

export default async function statusCommand({ common }: Invocation): Promise<Answer> {
  const reply = await status(common);
  return { reply, stdout: () => [bold(`STATUS ${reply.state}`), ...factLines(reply), nextLine(reply)] };
}

function factLines({
  manifest,
  lock,
  pending_proposals,
  proposal_error,
  edited_probe_files,
  journal = [],
  tool,
}: StatusReply): string[] {
  const { drift = [] } = lock;
  const lines = [
    `manifest: ${describe(manifest)}`,
    `baseline: ${describe(lock)}`,
    lock.hash && `lock: ${lock.hash}`,
    lock.fingerprint_match !== undefined && `fingerprint: ${lock.fingerprint_match ? "matches" : "differs"}`,
    ...drift.slice(0, MOST_DRIFT).map((line) => `drift: ${line}`),
    drift.length > MOST_DRIFT && "drift: and more; `vise gate --json` lists it all",
    lock.outdated &&
      `older rules: \`vise record --preview\` would see more of ${countOf(lock.outdated.count, "probe")}, such as ${lock.outdated.ids[0]}`,
    lock.ignored && `ignored: ${lock.ignored}`,
    edited_probe_files && `probe files edited since the baseline: ${listOf(edited_probe_files, 5)}`,
    pending_proposals > 0 && `proposals: ${pending_proposals} pending`,
    proposal_error && `proposals: ${proposal_error}`,
    ...journal.map(({ at, e, verdict, counts, commit, dirty }) => {
      const tally = `${counts.pass ?? 0}/${counts.declared ?? 0}`;
      return `journal: ${at} ${e} ${verdict} ${tally} at ${commit.slice(0, 7)}${dirty ? ", dirty" : ""}`;
    }),
    `vise: ${tool.version}`,
  ];
  return lines.flatMap((line) => (line ? [inert(clip(line, 300))] : []));
}

function describe({ present, probes, metrics, error }: StatusReply["manifest"]): string {
  return error ?? (present ? `${countOf(probes, "probe")}, ${countOf(metrics, "metric")}` : "none");
}
