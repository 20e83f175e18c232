import { IN_FULL } from "../diff/contents.js";
import { type Group, type GroupReply, groupChanges, groupReplies } from "../diff/groups.js";
import { diffObservations } from "../diff/observations.js";
import { type Failure, type Mismatch, sidesOf } from "../model/failure.js";
import { type FailureReply, failureReplies, type Outcome } from "../reply/outcome.js";
import { withSession } from "../run/session.js";
import { RULINGS } from "../verdict/precedence.js";
import { type GateOptions, runGate } from "./gate.js";
import type { GateRun } from "./gate-run.js";
import { outcomeReport, type ReportOptions, reporting, saveReport } from "./report.js";

interface VerifyOptions extends GateOptions, ReportOptions {
  /** Give every group its diff, not only the first twenty. */
  all?: boolean | undefined;
  /** Give every failure its own diff, with nothing cut. */
  full?: boolean | undefined;
}

export interface VerifyReply extends Outcome {
  groups?: GroupReply[];
}

/** The gate's judgment, with its mismatches grouped by edit. */
export function verify(options: VerifyOptions): Promise<VerifyReply> {
  return reporting(
    "verify",
    options,
    (): Promise<VerifyReply> =>
      withSession("verify", options, async (session) => {
        const { bytesOf } = session;
        const gateRun = await runGate(session, options);
        const [outcome, groups] = [await gateRun.conclude(), groupsOf(gateRun)];
        await saveReport(options, async () => {
          const report = outcomeReport(outcome, { groups, bytesOf });
          report.groups = [
            ...groups,
            ...groupsOf(gateRun, ({ mismatch, ...rest }) => (mismatch ? undefined : sidesOf(rest))),
          ];
          if (options.against === undefined || !outcome.failures?.["@against"]) return report;
          return (await import("./against.js")).withRecordedChanges(report, options.against, session);
        });
        return {
          ...outcome,
          ...(options.full && outcome.failures && { failures: wholeFailures(gateRun) }),
          groups: groupReplies(groups, bytesOf, options.all),
        };
      }),
  );
}

function wholeFailures(gateRun: GateRun): Record<string, FailureReply> {
  const diffOf = ({ expect, got }: Mismatch): string => diffObservations(expect, got, gateRun.session.bytesOf, IN_FULL);
  return Object.fromEntries(failureReplies(gateRun.judge().failures, diffOf, Infinity));
}

function groupsOf(gateRun: GateRun, sidesIn = ({ mismatch }: Failure): Mismatch | undefined => mismatch): Group[] {
  const changes = [...gateRun.judge().failures].flatMap(([id, failure]) => {
    const sides = sidesIn(failure);
    return sides ? { id, label: RULINGS[failure.kind].class, before: sides.expect, after: sides.got } : [];
  });
  return groupChanges(changes, gateRun.session.bytesOf);
}
