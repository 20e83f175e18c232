import { blobsInUse } from "../../baseline/blobs.js";
import { ignoredBaseline } from "../../baseline/ignored.js";
import type { Baseline, FrozenProbe } from "../../model/baseline.js";
import { type Content, contentsOf } from "../../model/observation.js";
import type { Session } from "../../run/session.js";
import { hasStackPositions } from "../../scrub/stack-traces.js";
import { clip, listOf } from "../../text/phrases.js";
import { append } from "../../util/lists.js";
import type { Previous } from "./previous.js";

const MOST_LISTED = 10;

/** Where a commit of the candidate would hold more, or less, than the reviewer is shown. */
export async function notesOnCommitting(
  { project }: Session,
  { note }: Previous,
  candidate: Baseline,
): Promise<string[]> {
  const ignored = await ignoredBaseline(project.root, blobsInUse(candidate));
  return [...(note ? [note] : []), ...(ignored ? [`${ignored.cause}; ${ignored.remedy}`] : [])];
}

/** What was frozen faithfully, but that the operator may not have meant to freeze. */
export function notesOn({ probes }: Baseline, { project, manifest, bytesOf }: Session): string[] {
  const { keep } = manifest.vise;
  const idsWhere = (holds: (probe: FrozenProbe) => boolean | undefined): string[] =>
    [...probes].filter(([, probe]) => holds(probe)).map(([id]) => id);

  const failing = [...probes].filter(([, { observation, pin }]) => observation.exit && !pin);
  const notes = failing.slice(0, MOST_LISTED).map(([id, { observation }]) => {
    const stderr = observation.stderr && bytesOf(observation.stderr.hash)?.toString("utf8", 0, 4096);
    const line = stderr?.trim().split("\n", 1)[0]?.trim();
    return `${id} froze the failure exit ${observation.exit}${line ? `: ${clip(line, 160)}` : ""}`;
  });
  const unlisted = failing.slice(MOST_LISTED).map(([id]) => id);
  if (unlisted.length > 0) notes.push(`these froze a failure exit too: ${listOf(unlisted, MOST_LISTED)}`);

  const thrown = idsWhere(({ observation }) => observation.value?.form?.startsWith("thrown"));
  if (thrown.length > 0) notes.push(`these froze a thrown error: ${listOf(thrown, MOST_LISTED)}`);

  const blindSpots = new Map<string, string[]>();
  for (const [id, { observation }] of probes) {
    for (const phrase of observation.value?.blindSpots ?? []) append(blindSpots, phrase, id);
  }
  for (const [phrase, ids] of blindSpots) notes.push(`froze ${clip(phrase, 160)}, in ${listOf(ids)}`);

  const large = idsWhere(({ observation }) => contentsOf(observation).some(({ large }) => large));
  if (large.length > 0) {
    notes.push(
      `output over ${keep} bytes is frozen as a hash only: ${listOf(large)}. ` +
        "It is still compared exactly; raise [vise] keep to see its diffs",
    );
  }

  const namesCheckout = ({ hash }: Content): boolean => bytesOf(hash)?.includes(project.root) ?? false;
  const local = idsWhere(({ observation }) => contentsOf(observation).some(namesCheckout));
  if (local.length > 0) {
    const ids = listOf(local);
    notes.push(`output holds this checkout's absolute path, so any other clone goes red: ${ids}. Add "root" to scrub`);
  }

  const holdsTrace = ({ hash }: Content): boolean => hasStackPositions(bytesOf(hash)?.toString("latin1") ?? "");
  const traced = idsWhere(({ observation, pin }) => !pin && contentsOf(observation).some(holdsTrace));
  if (traced.length > 0) {
    const ids = listOf(traced);
    notes.push(`output holds a stack trace, so moving a line of code goes red: ${ids}. Add "stack" to scrub`);
  }
  return notes;
}
