import { gitBytes } from "./git.js";

/** Reads objects named like `HEAD:./path` in one call. Those that do not exist are left out. */
export async function readObjects(cwd: string, names: readonly string[]): Promise<Map<string, Buffer>> {
  const objects = new Map<string, Buffer>();
  if (names.length === 0) return objects;
  const output = await gitBytes({ cwd, input: `${names.join("\n")}\n` }, "cat-file", "--batch");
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
