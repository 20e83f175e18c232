import { describe, expect, test } from "vitest";
import { Scrubber } from "../../src/scrub/scrubber.js";

const scrub = (text, rule, rules = 2) =>
  new Scrubber({ scrub: [rule], sort: false }, { root: "", tmp: [] }, 30, rules)
    .apply(Buffer.from(text), "stdout")
    .toString();

describe("duration", () => {
  test.each([
    ...["870ms", "1s 120ms", "1m 5s 20ms", "1h2m3.5s", "2h 5m", "1d 2h", "1 min 30 sec", "1 minute and 3.5 seconds"],
    ...["2 minutes, 3 seconds", "1.2 min", "01:02 min", "1,234 ms", "0,25 s", "12\u202fms", "3\u00a0s", "12 msec"],
    ...["1.2e-05 seconds", "<1ms", "PT1M30.5S", "0:00:01.234567", "00:00:01.2345678", "1:02.345 (m:ss.mmm)"],
  ])("masks %j whole", (text) => expect(scrub(`took ${text}.`, "duration")).toBe("took <duration>."));

  test.each([
    ["7,120ms", "7,<duration>"],
    ["row 7,120ms,x", "row 7,<duration>,x"],
    ["12ms 340ms", "<duration> <duration>"],
    ["2s, 10ms", "<duration>, <duration>"],
    ["\x1b[32m1s 5ms", "\x1b[32m<duration>"],
    ["2s 120 files", "<duration> 120 files"],
    ["5 m 3s", "5 m <duration>"],
  ])("takes nothing from beside it in %j", (text, result) => expect(scrub(text, "duration")).toBe(result));

  test.each(["30 minutes, 24 hours, 3d, 5m, 1990s, 1990 s", "2024-01-02 00:00:01.2345678", "12:30:45.123456", "PT5"])(
    "leaves %j alone",
    (text) => expect(scrub(text, "duration")).toBe(text),
  );
});

describe("timestamp", () => {
  test.each([
    ...["3/4/2024, 9:05:06 AM", "3/4/2024, 9:05:06\u202fPM", "24/12/2024, 19:05:06", "4.3.2024, 09:05:06"],
    ...["2024/3/4 9:05:06", "2024-03-04, 9:05:06 a.m.", "03/04/24 09:05:06", "Mar 4, 2024, 9:05:06 AM"],
    ...["Monday, March 4, 2024 at 9:05:06 AM", "4 March 2024 at 09:05:06", "04-Mar-2024 09:05:06.123"],
    ...["Mon Mar  4 09:05:06 AM UTC 2024", "Mon Mar 04 09:05:06.123456 2024", "Mar  4 09:05:06"],
    ...["2024-03-04T09:05:06,123456789+01:00", "2024-03-04T09-05-06-123Z", "2024-03-04_09-05-06", "20240304T090506Z"],
    ...["2024-03-04 09:05:06.5+01:00", "Mon, 04 Mar 2024 09:05:06", "Mon Mar 04 2024 09:05:06", "04/Mar/2024:09:05:06"],
  ])("masks %j whole", (text) => expect(scrub(`at ${text} ok`, "timestamp")).toBe("at <timestamp> ok"));

  test.each([
    ...["3/4/2024", "9:05:06 AM", "3/4/2024, 9:05 AM", "3/4/2024,9:05:06", "13/13/2024, 9:05:06", "v1.2.30 10:11:12"],
    ...["20240304090506", "Omar 4 09:05:06"],
  ])("leaves %j alone", (text) => expect(scrub(text, "timestamp")).toBe(text));

  test.each([
    ["2024-05-06 07:08:09,123:INFO:up", "<timestamp>:INFO:up"],
    ["2024-05-06 07:08:09,123|app|up", "<timestamp>|app|up"],
    ["2024-05-06 07:08:09,123,7", "<timestamp>,123,7"],
  ])("takes the milliseconds of a log, but no column of a table, in %j", (text, result) => {
    expect(scrub(text, "timestamp", 3)).toBe(result);
    expect(scrub(text, "timestamp", 2)).toContain(",123");
  });

  test("leaves the next word alone", () => {
    expect(scrub("3/4/2024 9:05:06 AMD", "timestamp")).toBe("<timestamp> AMD");
  });
});

test.each([
  ["duration", "1s 120ms", "<duration> <duration>"],
  ["duration", "took 1,234 ms, 1.2 min", "took 1,<duration>, 1.2 min"],
  ["timestamp", "3/4/2024, 9:05:06 AM", "3/4/2024, 9:05:06 AM"],
  ["timestamp", "2024-03-04T09:05:06,123Z", "<timestamp>,123Z"],
])("under rules 1, %s makes of %j what it always did", (rule, text, result) => {
  expect(scrub(text, rule, 1)).toBe(result);
});

describe("stack", () => {
  // Each position is between « and ».
  test.each([
    ["Python", '  File "/a b/x.py", line «12», in main\n    f(3)\n  File "<string>", line «1»\n'],
    [
      "Node",
      "Error: 3:4\n    at f (/a b/x.js:«3:9»)\n    at async file:///x.mjs:«1:2»\n    at node:internal/main:«4:5» {",
    ],
    ["Node's heading", "/x.js:«3»\n  throw e;\n  ^\n\nTypeError: no\n"],
    ["Node's eval", "    at eval (eval at f (/x.js:«1:2»), <anonymous>:«3:4»)\n"],
    ["Java", "\tat a.B$1.<init>(B.java:«12»)\n\tat java.base/a.C.run(Native Method)\n\t... 3 more\n"],
    [
      "Go",
      "main.f(...)\n\t/x/main.go:«8»\nmain.main()\n\t/x/main.go:«12 +0x1d»\ncreated by main.g in goroutine 1\n\t/x/g.go:«3 +0x2»\n",
    ],
    ["Rust", "thread 'main' panicked at src/main.rs:«2:5»:\nno\n   1: x::main\n             at ./src/main.rs:«2:5»\n"],
    ["Ruby", "x.rb:«3»:in 'Object#f': no (RuntimeError)\n\tfrom x.rb:«7»:in `<main>'\n"],
    ["JSON", JSON.stringify(['  File "x.py", line «1», in f\n', "E\n    at /x.js:«1:2»\n    at /y.js:«3:4»"])],
  ])("masks the positions of %s, and nothing else", (_, trace) => {
    expect(scrub(trace.replace(/[«»]/g, ""), "stack")).toBe(trace.replace(/«.*?»/g, "<position>"));
  });

  test.each([
    "src/a.js:3:5: unused variable\n  --> src/main.rs:2:5\na.rb:3:5: C: Style\n",
    "    at 12:30:45\n    at input.css:3:5\n    at http://localhost:80:1\n",
    'File "data.csv", line 3 is empty\n\tmain.go:12\n    a_test.go:12: got 3\n',
  ])("leaves %j alone", (text) => expect(scrub(text, "stack")).toBe(text));
});
