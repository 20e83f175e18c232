import { createHash } from "node:crypto";
import { stringify } from "smol-toml";

type Table = Record<string, unknown>;

/** The text of a `vise.toml`. A probe is its command, or a table of its keys; `tables` holds the rest. */
export function manifest(probes: Record<string, string | Table>, tables: Table & { vise?: Table } = {}): string {
  const probe = Object.entries(probes).map(([id, keys]) => ({
    id,
    ...(typeof keys === "string" ? { run: keys } : keys),
  }));
  const { vise, ...others } = tables;
  return `${stringify({ vise: { version: 1, ...vise }, ...others, ...(probe.length > 0 && { probe }) })}\n`;
}

/** A hash as the lockfile writes it. */
export function sha256(content: string | Uint8Array): string {
  return `sha256:${createHash("sha256").update(content).digest("hex")}`;
}

/** Where a baseline keeps this content. */
export function blobPath(content: string | Uint8Array): string {
  return sha256(content).replace("sha256:", ".vise/blobs/");
}

/** The smallest useful project: one probe, whose output changes with `greeting.txt`. */
export const GREETER = {
  "vise.toml": manifest({ greet: "cat greeting.txt" }),
  "greeting.txt": "hello\n",
};
