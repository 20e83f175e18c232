import { sorted } from "../text/order.js";

/** Some bytes, known by their hash. The bytes themselves live in a blob or in the run's spool. */
export interface Content {
  hash: string;
  /** More bytes than `keep`: compared exactly, but not stored. */
  large: boolean;
  /** Known for what was just observed; the lockfile does not hold it. */
  size?: number;
}

/** What one run of a probe did. Every kind of probe yields this. */
export interface Observation {
  exit?: number;
  stdout?: Content;
  stderr?: Content;
  files: ReadonlyMap<string, Content>;
}

export type Channel = "exit" | "stdout" | "stderr" | "files";

export type Difference =
  | { channel: "exit"; label: string; before: number | undefined; after: number | undefined }
  | { channel: Exclude<Channel, "exit">; label: string; before: Content | undefined; after: Content | undefined };

export const NOTHING_OBSERVED: Observation = { files: new Map() };

/** Everything that differs between two observations, the most telling first. */
export function differences(before: Observation, after: Observation): Difference[] {
  const found: Difference[] = [];
  const compare = (channel: Exclude<Channel, "exit">, label: string, was?: Content, now?: Content): void => {
    if (was?.hash !== now?.hash) found.push({ channel, label, before: was, after: now });
  };
  if (before.exit !== after.exit)
    found.push({ channel: "exit", label: "exit", before: before.exit, after: after.exit });
  compare("stdout", "stdout", before.stdout, after.stdout);
  for (const path of sorted(new Set([...before.files.keys(), ...after.files.keys()]))) {
    compare("files", path, before.files.get(path), after.files.get(path));
  }
  compare("stderr", "stderr", before.stderr, after.stderr);
  return found;
}

export function alike(a: Observation, b: Observation): boolean {
  return differences(a, b).length === 0;
}

export function contentsOf({ stdout, stderr, files }: Observation): Content[] {
  return [stdout, stderr, ...files.values()].filter((content) => content !== undefined);
}
