import type { Noise, ScrubRule } from "./rules.js";

/** The lines to paste into a probe, in place of those that it has. */
export function formatNoise(existing: Noise, added: Noise, syntax: "toml" | "js"): string {
  const field = (key: string, value: string): string => (syntax === "toml" ? `${key} = ${value}` : `${key}: ${value}`);
  const written = (rule: ScrubRule): string =>
    typeof rule === "string"
      ? quoted(rule)
      : `{ ${Object.entries(rule)
          .map(([key, text]) => field(key, quoted(text)))
          .join(", ")} }`;
  const rules = [...new Set([...existing.scrub, ...added.scrub])];
  const lines = [
    ...(rules.length > 0 ? [field("scrub", `[${rules.map(written).join(", ")}]`)] : []),
    ...(existing.sort || added.sort ? [field("sort", "true")] : []),
  ];
  return lines.map((line) => (syntax === "js" ? `${line},` : line)).join("\n");
}

/** A string for TOML and JavaScript alike. TOML forbids a raw DEL, which JSON allows. */
export function quoted(text: string): string {
  return JSON.stringify(text).replaceAll("\x7f", "\\u007f");
}
