import { formatLockfile } from "../../baseline/format-lockfile.js";
import { lockHashOf, readLockfile } from "../../baseline/load.js";
import { saveBaseline } from "../../baseline/save.js";
import type { Baseline } from "../../model/baseline.js";
import { forOperator, Refusal } from "../../model/failure.js";
import { LOCKFILE } from "../../model/paths.js";
import type { Session } from "../../run/session.js";
import type { Previous } from "./previous.js";

/** Makes the candidate the baseline, and gives its lock hash. */
export async function writeBaseline(
  { project, manifest, bytesOf }: Session,
  candidate: Baseline,
  previous: Previous,
): Promise<string> {
  let text = formatLockfile(candidate);
  const whole = previous.state === "whole" ? previous : undefined;
  // The run lock keeps out other vise commands, but not a `git checkout` during a long review.
  if (previous.state !== "damaged" && readLockfile(project.root) !== whole?.text) {
    throw new Refusal(
      LOCKFILE,
      forOperator(`${LOCKFILE} changed in the meantime, so nothing was written`, "run the command again"),
    );
  }
  // An unchanged baseline keeps its bytes, even if a formatter has been over them.
  if (whole && formatLockfile(whole.baseline) === text) text = whole.text;
  await saveBaseline(project.root, { baseline: candidate, text }, bytesOf);
  return lockHashOf(manifest.document.text, text);
}
