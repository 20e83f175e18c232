import type { FuzzReply } from "../../reply/fuzz.js";
import { masksOf } from "../../text/masks.js";

/** The reply with `<NAME>` wherever it has the value of one of these variables. */
export function withoutValues(reply: FuzzReply, names: readonly string[] = []): FuzzReply {
  const masks = masksOf(names, process.env);
  const masked = (key: string, value: unknown): unknown =>
    typeof value === "string" && !/^(cmd|verdict|action|since|file|id)$/.test(key)
      ? masks.reduce((text, [form, mask]) => text.replaceAll(form, mask), value)
      : value;
  return masks.length === 0 ? reply : JSON.parse(JSON.stringify(reply), masked);
}
