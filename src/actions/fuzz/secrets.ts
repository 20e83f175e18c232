import type { FuzzReply } from "../../fuzz/reply.js";

/** The reply with `<NAME>` wherever it has the value of one of these variables, as it is or as a program may encode it. */
export function withoutValues(reply: FuzzReply, names: readonly string[] = []): FuzzReply {
  const masks = names.flatMap((name) => formsOf(process.env[name] ?? "").map((form) => [form, `<${name}>`] as const));
  masks.sort(([a], [b]) => b.length - a.length);
  const masked = (key: string, value: unknown): unknown =>
    typeof value === "string" && !/^(cmd|verdict|action|since|file)$/.test(key)
      ? masks.reduce((text, [form, mask]) => text.replaceAll(form, mask), value)
      : value;
  return masks.length === 0 ? reply : JSON.parse(JSON.stringify(reply), masked);
}

function formsOf(value: string): string[] {
  const encoded = [
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(value),
    Buffer.from(value).toString("base64").replace(/=+$/, ""),
  ];
  return [...new Set([value, ...encoded, ...value.split("\n")])].filter((form) => form.trim() !== "");
}
