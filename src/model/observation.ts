import { everyKey } from "../text/order.js";
import { withoutNodeWording } from "./node-wording.js";
import type { RulesVersion } from "./rules.js";

/** Some bytes, known by their hash. The bytes themselves live in a blob or in the run's output store. */
export interface Content {
  hash: string;
  /** More bytes than `keep`: compared exactly, but not stored. */
  large: boolean;
  /** What else tells equal bytes apart: how a value was written down, or that a tree's entry is no plain file. */
  form?: string | undefined;
  /** A call's result, unless it is large. It has no blob of its own, so it travels with its hash. */
  text?: string | undefined;
  /** Known for what was just observed; the lockfile does not hold it. */
  size?: number;
  /** Likewise: what of a value could not be frozen whole. Each phrase completes "vise froze …". */
  blindSpots?: readonly string[] | undefined;
}

/** What one run of a probe did. Every kind of probe yields this. */
export interface Observation {
  exit?: number;
  stdout?: Content;
  stderr?: Content;
  /** What an in-process probe returned or threw. */
  value?: Content;
  /** The declared artifacts. */
  files: ReadonlyMap<string, Content>;
  /** A whole folder, by path inside it. */
  tree?: ReadonlyMap<string, Content>;
}

export type Channel = "exit" | "stdout" | "stderr" | "files" | "value";

export type Difference =
  | { channel: "exit"; label: string; before: number | undefined; after: number | undefined }
  | { channel: Exclude<Channel, "exit">; label: string; before: Content | undefined; after: Content | undefined };

export const NOTHING_OBSERVED: Observation = { files: new Map() };

/** Everything that differs between two observations, the most telling first. */
export function differences(before: Observation, after: Observation): Difference[] {
  const found: Difference[] = [];
  const compare = (channel: Exclude<Channel, "exit">, label: string, was?: Content, now?: Content): void => {
    if (!haveSameBytes(was, now) || formOf(was) !== formOf(now))
      found.push({ channel, label, before: was, after: now });
  };
  if (before.exit !== after.exit)
    found.push({ channel: "exit", label: "exit", before: before.exit, after: after.exit });
  compare("stdout", "stdout", before.stdout, after.stdout);
  compare("value", "value", before.value, after.value);
  for (const [was, now] of [
    [before.files, after.files],
    [before.tree, after.tree],
  ]) {
    if (!was?.size && !now?.size) continue;
    for (const path of everyKey(was, now)) compare("files", path, was?.get(path), now?.get(path));
  }
  compare("stderr", "stderr", before.stderr, after.stderr);
  return found;
}

/** A call is not judged by how Node words its errors. */
function haveSameBytes(was: Content | undefined, now: Content | undefined): boolean {
  if (was?.hash === now?.hash) return true;
  if (was?.text === undefined || now?.text === undefined) return false;
  return withoutNodeWording(was.text) === withoutNodeWording(now.text);
}

/** Without a format's number: the same text is the same value, whichever version wrote it. */
export function formOf(content: Content | undefined): string | undefined {
  return content?.form?.replace(/\/\d+$/, "");
}

export function callForm(rules: RulesVersion): string {
  return `call/${rules}`;
}

export function isCallResult(content: Content | undefined): boolean {
  return formOf(content) === "call";
}

/** For ranking: a changed exit code comes first, then stdout, values and files, then stderr alone. */
export function gravity(changed: readonly Channel[]): number {
  return changed.includes("exit") ? 0 : changed.some((channel) => channel !== "stderr") ? 1 : 2;
}

export function alike(a: Observation, b: Observation): boolean {
  return differences(a, b).length === 0;
}

export function contentsOf({ stdout, stderr, value, files, tree }: Observation): Content[] {
  return [stdout, stderr, value, ...files.values(), ...(tree?.values() ?? [])].filter(
    (content) => content !== undefined,
  );
}
