import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { formatNoise, suggestNoise } from "../../src/scrub/suggest-rules.js";

const sample = (text, tmp) => ({
  own: { root: "/repo", tmp: [tmp] },
  outputs: [{ kind: "stdout" as const, bytes: Buffer.from(text) }],
});
const pair = (first, second) => [sample(first, "/tmp/a"), sample(second, "/tmp/b")] as const;

test("suggests only the rules that the differences need", () => {
  const stable = "/repo 2026-01-02T03:04:05Z\n";
  const pairs = [pair(`${stable}a 1 ms\nb 2 ms\n`, `${stable}b 3 ms\na 4 ms\n`), pair("/tmp/a", "/tmp/b")];
  expect(suggestNoise(pairs, { canSort: true })).toEqual({ scrub: ["tmp", "duration"], sort: true });
  expect(suggestNoise(pairs, { canSort: false })).toBeUndefined();
});

test("suggests nothing when one pair has no cure", () => {
  expect(suggestNoise([pair("1 ms", "2 ms"), pair("pid 1", "pid 2")], { canSort: true })).toBeUndefined();
});

test("prints lines to paste, with the rules that the probe has", () => {
  const existing = { scrub: ["uuid" as const, { pattern: "\\d'\"", with: "N" }], sort: false };
  const added = { scrub: ["uuid" as const, "duration" as const], sort: true };
  expect(parse(formatNoise(existing, added, "toml"))).toEqual({ scrub: [...existing.scrub, "duration"], sort: true });
  expect(formatNoise({ scrub: [], sort: false }, added, "js")).toBe('scrub: ["uuid", "duration"],\nsort: true,');
});
