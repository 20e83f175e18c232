import { loadBaseline, readLockfile, type StoredBaseline } from "../../baseline/load.js";
import { DamagedBaseline, parseLockfile } from "../../baseline/read-lockfile.js";
import type { BaselineChange } from "../../diff/baselines.js";
import type { BytesOf } from "../../diff/edits.js";
import type { Baseline } from "../../model/baseline.js";
import { LOCKFILE } from "../../model/paths.js";
import type { Session } from "../../run/session.js";

/** What a recording would replace. */
export type Previous =
  | { state: "none"; baseline?: undefined }
  | ({ state: "whole" } & StoredBaseline)
  | { state: "damaged"; damage: DamagedBaseline; baseline: Baseline | undefined; note: string };

export async function findPrevious({ project: { root }, manifest }: Session): Promise<Previous> {
  try {
    const stored = loadBaseline(root, manifest.document.text);
    return stored ? { state: "whole", ...stored } : { state: "none" };
  } catch (damage) {
    if (!(damage instanceof DamagedBaseline)) throw damage;
    const { baselineAt } = await import("../../baseline/at-ref.js");
    const committed = await unlessDamaged(() => baselineAt(root, "HEAD"));
    const baseline = committed ?? (await unlessDamaged(() => parseLockfile(readLockfile(root) ?? "")));
    const substitute = committed ? "HEAD's baseline" : baseline ? `what is left of ${LOCKFILE}` : "nothing";
    return { state: "damaged", damage, baseline, note: `${damage.message}, so this is compared with ${substitute}` };
  }
}

/** Where to find both sides of the changes. The blobs of a damaged baseline come from HEAD. */
export async function bytesForChanges(
  { project, bytesOf }: Session,
  previous: Previous,
  changes: readonly BaselineChange[],
): Promise<BytesOf> {
  if (previous.state !== "damaged") return bytesOf;
  return (await import("../../baseline/at-ref.js")).bytesAt(project.root, "HEAD", changes, bytesOf);
}

async function unlessDamaged(read: () => Promise<Baseline | undefined> | Baseline): Promise<Baseline | undefined> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof DamagedBaseline) return undefined;
    throw error;
  }
}
