// `npm test` runs each fault a few times, and `npm run stress` many times. VISE_SEED chooses other moments and inputs.
import fc from "fast-check";
import { expect } from "vitest";
import { blobPath, manifest, type Project, type RunOptions, recorded } from "../support/index.js";

const STRESS = process.env.VISE_TESTS === "stress";
export const SEED = Number(process.env.VISE_SEED ?? 1729);

export const times = (short: number, long: number) => (STRESS ? long : short);

/** Numbers from 0 up to 1, the same for the same seed. */
export function fractions(count: number): number[] {
  return fc.sample(fc.noBias(fc.nat(9999)), { seed: SEED, numRuns: count }).map((n) => n / 10_000);
}

/** Counts what came of each round, and prints the counts in a stress run. */
export class Tally {
  readonly counts: Record<string, number> = {};

  add(outcome: string): void {
    this.counts[outcome] = (this.counts[outcome] ?? 0) + 1;
  }

  report(title: string): void {
    if (STRESS) console.log(title, Object.fromEntries(Object.entries(this.counts).sort()));
  }
}

export const IDS = Array.from({ length: 24 }, (_, n) => `p${n}`);

/** Every probe prints the file `version`, so a new version replaces every blob. */
export function versioned(): Promise<Project> {
  const probes = IDS.map((id) => [id, `read v < version; echo "${id} of $v"`]);
  return recorded({ "vise.toml": manifest(Object.fromEntries(probes), { vise: { jobs: 2 } }), version: "0\n" });
}

/** Checks, without vise, that the baseline is whole and all of one version, and gives that version. */
export function frozenVersion(folder: Pick<Project, "read">): number {
  const { probes } = JSON.parse(folder.read("vise.lock"));
  const blob = (hash: string) => folder.read(hash.replace("sha256:", ".vise/blobs/"));
  const version = Number(blob(probes.p0.stdout).split(" ").at(-1));
  expect(Object.keys(probes).sort()).toEqual(IDS.toSorted());
  for (const id of IDS) {
    const printed = `${id} of ${version}\n`;
    expect([blob(probes[id].stdout), blob(probes[id].stderr)]).toEqual([printed, ""]);
    expect(blobPath(printed)).toContain(probes[id].stdout.slice("sha256:".length));
  }
  return version;
}

/** Runs a command, and kills it after so many milliseconds. It gives how long it ran, or nothing if it was killed. */
export type Victim = (repo: Project, after: number) => Promise<number | undefined>;

export const plain =
  (args: string, options?: RunOptions): Victim =>
  async (repo, after) => {
    const [running, began] = [repo.start(args, options), performance.now()];
    const timer = setTimeout(() => running.signal("SIGKILL"), after);
    const { signal } = await running.finished;
    clearTimeout(timer);
    return signal ? undefined : performance.now() - began;
  };
