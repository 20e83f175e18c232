import { masksOf } from "../../text/masks.js";

/** A reply or a report, with `<NAME>` wherever it has the value of one of these variables. */
export function withoutValues<Shown extends object>(reply: Shown, names: readonly string[] = []): Shown {
  const masks = masksOf(names, process.env);
  const masked = (key: string, value: unknown): unknown =>
    typeof value === "string" && !/^(cmd|verdict|tone|action|since|file)$/.test(key)
      ? masks.reduce((text, [form, mask]) => text.replaceAll(form, mask), value)
      : value;
  return masks.length === 0 ? reply : { ...reply, ...JSON.parse(JSON.stringify(reply), masked) };
}
