import { randomUUID } from "node:crypto";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BUILT_IN_RULES, jsonPathProblem, maskOf, patternProblem, SCRUB_LIMIT } from "../../src/scrub/rules.js";
import { Scrubber } from "../../src/scrub/scrubber.js";

const own = { root: "/my repo", tmp: ["/tmp/v1", "/tmp/v1/out"], port: 8080 };
const scrubber = (scrub, sort = false, seconds = 30) => new Scrubber({ scrub, sort }, own, seconds, 2);
const scrub = (text, rules, sort = false) => scrubber(rules, sort).apply(Buffer.from(text), "stdout").toString();
const [A, B, C, D] = Array.from({ length: 4 }, () => randomUUID());

describe("built-in rules", () => {
  test.each([
    ["root", "at /my repo/a.js, ‘/my repo’ file:///my%20repo/b", "at <root>/a.js, ‘<root>’ file://<root>/b"],
    ["tmp", "/tmp/v1/a /tmp/v1/out/b /tmp/v1.", "<tmp>/a <out>/b <tmp>."],
    ["port", "localhost:8080/ port 8080.", "localhost:<port>/ port <port>."],
    ["uuid", `${A} ${B} id_${A.toUpperCase()}`, "<uuid-1> <uuid-2> id_<uuid-1>"],
    ["duration", "Done in 12 ms!", "Done in <duration>!"],
    ["duration", "(0.25s) 0m1.003s; 4µs 2 seconds", "(<duration>) <duration>; <duration> <duration>"],
    ["duration", "\x1b[32m12ms\x1b[0m", "\x1b[32m<duration>\x1b[0m"],
    ["timestamp", "2026-01-02T03:04:05.678Z 2026-01-02T03:04:05+01:00", "<timestamp> <timestamp>"],
    ["timestamp", "Fri, 02 Jan 2026 03:04:05 GMT|Fri Jan  2 03:04:05 UTC 2026", "<timestamp> GMT|<timestamp>"],
    ["timestamp", "2026-01-02 03:04:05,678 INFO|2026-01-02 03:04:05,678,x", "<timestamp> INFO|<timestamp>,678,x"],
    ["ansi", "\x1b[1;31mred\x1b[0m\x1b[2K", "red"],
  ])("%s rewrites %j", (rule, text, result) => expect(scrub(text, [rule])).toBe(result));

  test.each([
    "/my repository /x/my repo /my repo.bak /my repoé /tmp/v12",
    "180801 8081 1.8080 8080.5 a8080",
    "v1.2.3s $12.50 the 1990s, 3 sheep, 5 m, 10s.mp4, 2 sections",
    "2026-01-02, 12:30:45, 2026-13-02 03:04:05",
    "00000000-0000-0000-0000-000000000000",
  ])("leave %j alone", (text) => expect(scrub(text, BUILT_IN_RULES)).toBe(text));

  test("UUID numbers are shared by the outputs of a run", () => {
    const run = scrubber(["uuid"]);
    run.apply(Buffer.from(A), "file");
    expect(run.apply(Buffer.from(`${B} ${A}`), "stderr").toString()).toBe("<uuid-2> <uuid-1>");
  });
});

describe("bytes", () => {
  test("a binary file is untouched, and a stream keeps what is not UTF-8", () => {
    const around = (text) => Buffer.concat([Buffer.of(0xff, 0, 0xed, 0xb2, 0x80), Buffer.from(text), Buffer.of(0xc3)]);
    const run = scrubber(["duration", { pattern: "é(.)", with: "$1ü" }]);
    expect(run.apply(around(" 1ms é💀"), "file")).toEqual(around(" 1ms é💀"));
    expect(run.apply(around(" 1ms é💀"), "stdout")).toEqual(around(" <duration> 💀ü"));
  });

  test("an edit outside every match always shows", () => {
    const noise = fc.constantFrom(
      A,
      B,
      "12 ms",
      "2026-01-02T03:04:05Z",
      "/my repo",
      "/tmp/v1",
      "8080",
      "pid 7",
      "\x1b[0m",
    );
    const plain = fc.uint8Array({ maxLength: 6 }).map((bytes) => Buffer.from(bytes));
    const rules = [...BUILT_IN_RULES, { pattern: "pid \\d+", with: "pid N" }];
    const parts = fc.array(fc.tuple(noise, plain), { minLength: 1 });
    const property = fc.property(parts, fc.nat(), plain, (pieces, place, edit) => {
      const edited = place % pieces.length;
      fc.pre(!pieces[edited][1].equals(edit));
      const result = (change) => {
        const chunks = pieces.flatMap(([match, rest], i) => [
          Buffer.from(` ${match} `),
          change && i === edited ? edit : rest,
        ]);
        return scrubber(rules).apply(Buffer.concat(chunks), "stdout");
      };
      return !result(true).equals(result(false));
    });
    fc.assert(property, { seed: 1729, numRuns: 1000 });
  });
});

describe("sort", () => {
  test("is by bytes, for streams only, and keeps a missing final newline", () => {
    expect(scrub("😀\n～\nb\nB\n", [], true)).toBe("B\nb\n～\n😀\n");
    expect(scrub("b\na", [], true)).toBe("a\nb");
    expect(scrubber([], true).apply(Buffer.from("b\na\n"), "file").toString()).toBe("b\na\n");
  });

  test.each([
    [[`a ${A}`, `a ${B}`, `z ${A} x`, `z ${B} y`]],
    [[`a ${A}`, `a ${B}`, `link ${A} ${C}`, `link ${B} ${D}`, `z ${C}`, `z ${D}`]],
    [[`${A} ${B}`, `${B} ${C}`, `${C} ${D}`, `${D} ${A}`]],
  ])("numbers UUIDs alike in any order of lines (%#)", (lines) => {
    const orders = fc.sample(fc.shuffledSubarray(lines, { minLength: lines.length }), { seed: 1729, numRuns: 200 });
    expect(new Set(orders.map((order) => scrub(order.join("\n"), ["uuid"], true))).size).toBe(1);
  });

  test("still checks identity", () => {
    expect(scrub(`a ${A}\nb ${A}\n`, ["uuid"], true)).not.toBe(scrub(`a ${A}\nb ${B}\n`, ["uuid"], true));
  });
});

describe("json rules", () => {
  test.each([
    [
      "**.id",
      '{"z":1.0, "id" : [1,{"id":2}],"n":12345678901234567890,"z":{"id":"\\"}"}}',
      '{"z":1.0, "id" : X,"n":12345678901234567890,"z":{"id":X}}',
    ],
    ["a.1", '{"a":[{},[],3],"b":[1,2]}', '{"a":[{},X,3],"b":[1,2]}'],
    ["*.é", '\ufeff[{"é":1},{"\\u00e9":null,"e":"é"}]\r\n', '\ufeff[{"é":X},{"\\u00e9":X,"e":"é"}]\r\n'],
    ["id", '{"id":1}\n\n{"x":{"id":2},"id":-1e+3}\n', '{"id":X}\n\n{"x":{"id":2},"id":X}\n'],
    ["a\\.b", '{"a.b":1,"a":{"b":2}}', '{"a.b":X,"a":{"b":2}}'],
  ])("%s masks its value and nothing beside it", (json, text, result) => {
    expect(scrub(text, [{ json }])).toBe(result.replaceAll("X", '"<masked>"'));
  });

  test("need JSON in some output", () => {
    const run = scrubber([{ json: "id" }]);
    run.finish();
    run.apply(Buffer.from("wrote it\n"), "stdout");
    expect(() => run.finish()).toThrow("needs JSON");
    run.apply(Buffer.from("{}"), "file");
    run.finish();
  });

  test("make a mask for values", () => {
    const mask = maskOf(["uuid", { json: "a.**.b.c" }]);
    expect([["a", "b", "c"], ["a", "b", 0, "b", "c"], ["a", "b"], []].map(mask)).toEqual([true, true, false, false]);
    expect(maskOf(["uuid"])).toBeUndefined();
  });
});

describe("bad input", () => {
  test("invalid rules are explained", () => {
    expect(patternProblem("(")).toContain("unterminated group");
    expect(patternProblem("pid \\d+")).toBeUndefined();
    for (const path of ["", "a..b", "$.a", "a[0]", "a*", "**"]) expect(jsonPathProblem(path)).toBeTypeOf("string");
    expect(jsonPathProblem("**.items.*.0.$id")).toBeUndefined();
  });

  test("a runaway pattern ends at the timeout", () => {
    const run = scrubber([{ pattern: "(a+)+$", with: "" }], false, 0.1);
    expect(() => run.apply(Buffer.from(`${"a".repeat(64)}!`), "stdout")).toThrow("/(a+)+$/ ran past");
  });

  test("input and results past the limit are refused", () => {
    expect(() => scrubber(["uuid"]).apply(Buffer.alloc(SCRUB_LIMIT + 1), "stdout")).toThrow("64 MiB");
    expect(() => scrub("a".repeat(1025), [{ pattern: "a", with: "b".repeat(65536) }])).toThrow("64 MiB");
  });
});
