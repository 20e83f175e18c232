import { createHash } from "node:crypto";

const kept = new Map();

export const bytesOf = (hash) => kept.get(hash);

function content(output) {
  const bytes = Buffer.from(output);
  const hash = `sha256:${createHash("sha256").update(bytes).digest("hex")}`;
  kept.set(hash, bytes);
  return { hash, large: false };
}

/** An observation whose bytes `bytesOf` finds. */
export function observed({ exit = 0, stdout = "", stderr = "", tree = {} }: Record<string, unknown>) {
  const entries = Object.entries(tree).map(([name, output]) => [name, content(output)] as const);
  return { exit, stdout: content(stdout), stderr: content(stderr), files: new Map(), tree: new Map(entries) };
}
