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
  if (previous.state === "whole") {
    // The run lock keeps out other vise commands, but not a `git checkout` during a long review.
    if (readLockfile(project.root) !== previous.text) {
      throw new Refusal(
        LOCKFILE,
        forOperator(`${LOCKFILE} changed in the meantime, so nothing was written`, "run the command again"),
      );
    }
    // An unchanged baseline keeps its bytes, even if a formatter has been over them.
    if (formatLockfile(previous.baseline) === text) text = previous.text;
  }
  await saveBaseline(project.root, { baseline: candidate, text }, bytesOf);
  return lockHashOf(manifest.document.text, text);
}
