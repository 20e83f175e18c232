import { execa } from "execa";
import { gitEnvironment } from "./git.js";

/** Reads objects named like `HEAD:./path` in one call. Those that do not exist are left out. */
export async function readObjects(cwd: string, names: readonly string[]): Promise<Map<string, Buffer>> {
  const objects = new Map<string, Buffer>();
  if (names.length === 0) return objects;
  const result = await execa("git", ["cat-file", "--batch"], {
    cwd,
    env: gitEnvironment(),
    extendEnv: false,
    input: `${names.join("\n")}\n`,
    encoding: "buffer",
    stripFinalNewline: false,
    maxBuffer: 2 ** 31,
  });
  const output = Buffer.from(result.stdout.buffer, result.stdout.byteOffset, result.stdout.byteLength);
  let offset = 0;
  for (const name of names) {
    const headerEnd = output.indexOf("\n", offset);
    const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)$/.exec(output.toString("utf8", offset, headerEnd)) ?? [];
    offset = headerEnd + 1;
    if (size === undefined) continue;
    if (type === "blob") objects.set(name, output.subarray(offset, offset + Number(size)));
    offset += Number(size) + 1;
  }
  return objects;
}
