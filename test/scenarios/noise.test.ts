import { expect, test } from "vitest";
import { hashOf } from "../../src/util/hash.js";
import { expectOutcome, explanation, freeze, manifest, parseReply, project, recorded } from "../support/index.js";

const A = "3f2b8c1e-9d4a-4b6f-8a1c-2e5d7f9b0c3a";
const B = "7c9e6679-7425-40de-944b-e07fc1f90ae7";
const C = "16fd2706-8baf-433b-82eb-8c7fada847da";

const RULES: [id: string, keys: object, first: string, noisy: string, changed: string][] = [
  ["uuid", { scrub: ["uuid"] }, `${A} ${B} ${A}`, `${C} ${A} ${C}`, `${A} ${B} ${B}`],
  ["timestamp", { scrub: ["timestamp"] }, "2024-01-02T03:04:05Z 7", "2025-06-07T08:09:10Z 7", "2024-01-02T03:04:05Z 8"],
  ["duration", { scrub: ["duration"] }, "5 messages in 12ms", "5 messages in 340ms", "6 messages in 12ms"],
  ["ansi", { scrub: ["ansi"] }, "\x1b[31mok\x1b[0m", "\x1b[1;32mok\x1b[0m", "\x1b[31mno\x1b[0m"],
  ["pattern", { scrub: [{ pattern: "pid \\d+", with: "pid N" }] }, "pid 1 \xff", "pid 22 \xff", "pid 1 \xfe"],
  [
    "json",
    { scrub: [{ json: "**.id" }] },
    '{"a":[{"id":1,"n":9007199254740992}]}',
    '{"a":[{"id":"x","n":9007199254740992}]}',
    '{"a":[{"id":1,"n":9007199254740993}]}',
  ],
  ["sort", { sort: true }, "a\nb\nb\n", "b\na\nb\n", "a\nb\n"],
];

test("each rule hides its noise and nothing beside it", async () => {
  const probes = Object.fromEntries(RULES.map(([id, keys]) => [id, { run: `cat ${id}`, ...keys }]));
  const [first, noisy, changed] = [2, 3, 4].map((column) =>
    Object.fromEntries(RULES.map((row) => [row[0], Buffer.from(row[column], "latin1")])),
  );
  const repo = await recorded({ "vise.toml": manifest(probes), ...first });
  repo.write(noisy);
  expectOutcome(await repo.json("gate"), "green");
  repo.write(changed);
  expectOutcome(await repo.json("gate"), "behavior", Object.keys(probes));
});

test("record proposes just the rules a probe needs, and they work as printed", async () => {
  const run = 'echo run >> "$HOME/runs"; echo "$VISE_TMP took $(grep -c run "$HOME/runs")ms"';
  const repo = project({ "vise.toml": manifest({ noisy: run }) });
  const { exit, output } = await repo.vise("record");
  expect(exit, output).toBe(3);
  expect(repo.exists("vise.lock")).toBe(false);
  const rules = output.match(/^\s*(scrub|sort) = .*/gm)?.join("\n");
  expect(rules?.match(/\w+/g)?.sort(), output).toEqual(["duration", "scrub", "tmp"]);

  repo.commit({ "vise.toml": `${repo.read("vise.toml")}${rules}\n` });
  await freeze(repo);
  expectOutcome(await repo.json("gate"), "green");
});

test("record warns of the checkout's path; `root` frees streams and artifacts of it", async () => {
  const where = { run: 'mkdir -p out; pwd | tee out/where "$VISE_OUT/where"; pwd >&2', files: ["out/where"] };
  const bare = await project({ "vise.toml": manifest({ where }) }).vise("record");
  expect(bare).toMatchObject({ exit: 0, output: expect.stringContaining('"root"') });

  const repo = await recorded({ "vise.toml": manifest({ where: { ...where, scrub: ["root"] } }) });
  expectOutcome(await repo.clone().json("gate"), "green");
});

test("adding a rule cannot turn a red gate green", async () => {
  const repo = await recorded({ "vise.toml": manifest({ show: "cat text" }), text: "a\nb\n" });
  repo.write({ "vise.toml": manifest({ show: { run: "cat text", sort: true } }), text: "b\na\n" });
  expectOutcome(await repo.json("gate"), "human", ["show"]);
});

test.for<[string, unknown, RegExp]>([
  ["a json rule on other output", { json: "id" }, /needs JSON/],
  ["a pattern that runs away", { pattern: "(a+)+$", with: "" }, /timed? ?out/i],
])("%s is refused with its cause", async ([, rule, cause]) => {
  const repo = project({
    "vise.toml": manifest({ show: { run: `echo ${"a".repeat(60)}b`, timeout: 1, scrub: [rule] } }),
  });
  const reply = await repo.json("record");
  expect(reply.exit).toBe(2);
  expect(explanation(reply)).toMatch(cause);
  expect(repo.exists("vise.lock")).toBe(false);
});

test("a pattern frees the names in VISE_OUT of their hashes", async () => {
  const run = 'while read -r hash text; do echo "$text" > "$VISE_OUT/site.$hash.css"; done < sheets';
  const scrub = [{ pattern: "\\.[0-9a-f]{8}\\.", with: ".HASH." }];
  const repo = await recorded({ "vise.toml": manifest({ site: { run, scrub } }), sheets: "0a1b2c3d a\nffffffff b\n" });
  repo.write({ sheets: "eeeeeeee a\n11111111 b\n" });
  expectOutcome(await repo.json("gate"), "green");
  repo.write({ sheets: "eeeeeeee a\n" });
  expectOutcome(await repo.json("gate"), "behavior", ["site"]);
});

test("record mentions a stack trace, and add proposes the rule that frees it of its positions", async () => {
  const source = 'function load() {\n  throw new Error("no");\n}\nload();\n';
  const repo = project({ "vise.toml": manifest({ bare: "node app.cjs" }), "app.cjs": source });
  expect(parseReply(await repo.vise("add --json traced -- node app.cjs")).probe.scrub).toEqual(["root", "stack"]);
  repo.commit();
  expect((await repo.json("record")).notes).toContainEqual(expect.stringMatching(/stack trace.*: bare\. Add "stack"/));
  repo.commit({ "app.cjs": `// A comment.\n${source}` });
  expectOutcome(await repo.json("gate"), "behavior", ["bare"]);
  repo.commit({ "app.cjs": source.replaceAll("load", "read") });
  expectOutcome(await repo.json("gate"), "behavior", ["bare", "traced"]);
});

test("a json rule reads 15 MB of small objects under a heap of 256 MiB", async () => {
  const run = `node -p '"[" + "{},".repeat(5e6) + JSON.stringify({ id: process.pid }) + "]"'`;
  const repo = project({ "vise.toml": manifest({ big: { run, timeout: 120, scrub: [{ json: "*.id" }] } }) });
  const reply = await repo.json("run big", { env: { NODE_OPTIONS: "--max-old-space-size=256" } });
  const scrubbed = `[${"{},".repeat(5e6)}{"id":"<masked>"}]\n`;
  expect(reply.stdout_hash).toBe(hashOf(Buffer.from(scrubbed)));
});
