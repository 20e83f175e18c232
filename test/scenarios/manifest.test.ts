import { truncateSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { expectOutcome, explanation, GREETER, manifest, project, recorded } from "../support/index.js";

const HEADER = "[vise]\nversion = 1\n";
const probeWith = (keys: object) => manifest({ a: { run: "true", ...keys } });
const MIB = 1024 * 1024;

test.each([
  { fault: "broken syntax", text: `${HEADER}[[probe]]\nid = "a\n`, cause: /(line |:)4\b/ },
  {
    fault: "a misspelled key",
    text: `${HEADER}[[probe]]\nid = "a"\nrun = "true"\ntimeuot = 5\n`,
    cause: /(?=.*timeuot)(?=.*timeout)(?=.*(line |:)6\b)/s,
  },
  { fault: "a misspelled table", text: `${HEADER}[[probes]]\nid = "a"\n`, cause: /probes.*\bprobe\b/s },
  {
    fault: "two probes with one id",
    text: `${HEADER}[[probe]]\nid = "twin"\nrun = "true"\n[[probe]]\nid = "twin"\nrun = "false"\n`,
    cause: /(?=.*twin)(?=.*\b[34]\b)(?=.*\b[67]\b)/s,
  },
  {
    fault: "a metric with a probe's id",
    text: manifest({ twin: "true" }, { metric: [{ id: "twin", run: "echo 1" }] }),
    cause: /twin/,
  },
  { fault: "no content", text: "", cause: /version|\[vise\]/ },
  { fault: "a newer version", text: manifest({ a: "true" }, { vise: { version: 2 } }), cause: /version/ },
  { fault: "no command", text: manifest({ a: {} }), cause: /\brun\b/ },
  { fault: "an id with a space", text: manifest({ "my probe": "true" }), cause: /\bid\b/ },
  { fault: "a reserved id", text: manifest({ fingerprint: "true" }), cause: /reserved/ },
  { fault: "a timeout of zero", text: probeWith({ timeout: 0 }), cause: /timeout/ },
  { fault: "a fractional timeout", text: probeWith({ timeout: 1.5 }), cause: /timeout/ },
  { fault: "a pinned variable", text: probeWith({ env: { TZ: "Asia/Tokyo" } }), cause: /TZ/ },
  { fault: "a path outside the project", text: probeWith({ files: ["out/../../elsewhere"] }), cause: /elsewhere/ },
  { fault: "a path in git's state", text: probeWith({ files: [".git/index"] }), cause: /\.git\/index/ },
  { fault: "a path in vise's state", text: probeWith({ files: ["./vise.lock"] }), cause: /vise\.lock/ },
  {
    fault: "an enforced metric with no version_cmd",
    text: manifest({ a: "true" }, { metric: [{ id: "m", run: "echo 1", enforce: "no-regress" }] }),
    cause: /version_cmd/,
  },
  { fault: "keep over 64 MiB", text: manifest({ a: "true" }, { vise: { keep: 64 * MIB + 1 } }), cause: /keep/ },
  { fault: "UTF-16", text: Buffer.from(`\ufeff${probeWith({})}`, "utf16le"), cause: /UTF-/ },
  { fault: "Latin-1", text: Buffer.from(manifest({ a: "echo café" }), "latin1"), cause: /UTF-8/ },
])("a manifest with $fault is refused with its cause", async ({ text, cause }) => {
  const repo = project({ "vise.toml": text });
  const reply = await repo.json("record");
  expectOutcome(reply, "human", ["manifest"]);
  expect(reply.failures.manifest.detail).toMatch(cause);
  expect(repo.baseline()).toEqual({});
});

test("the gate's text says why a manifest is broken or gone, and the baseline stays", async () => {
  const repo = await recorded(GREETER);
  const baseline = repo.baseline();
  repo.replace("vise.toml", "run =", "rnu =");
  const { exit, output } = await repo.vise("gate");
  expect(exit).toBe(2);
  expect(output).toMatch(/^GATE INDETERMINATE \[harness\]/);
  expect(output).toContain("rnu");
  expect(output).toMatch(/^next: /m);

  repo.remove("vise.toml");
  expectOutcome(await repo.json("gate"), "human", ["manifest"]);
  expect(repo.baseline()).toEqual(baseline);
});

test("a manifest saved with CRLF and a BOM reads like a clean one", async () => {
  const clean = `${HEADER}[[probe]]\nid = "lines"\nrun = """\necho one\necho two\n"""\n`;
  const repo = await recorded({ "vise.toml": clean });
  const baseline = repo.baseline();
  repo.commit({ "vise.toml": `\ufeff${clean.replaceAll("\n", "\r\n")}` });
  expectOutcome(await repo.json("gate"), "green");
  expectOutcome(await repo.json("record --i-reviewed-the-diff"), "green");
  expect(repo.baseline()).toEqual(baseline);
});

describe("limits are refused by name", () => {
  test.each([
    { file: "vise.toml", limit: 8 },
    { file: "vise.lock", limit: 128 },
  ])("$file over $limit MiB", async ({ file, limit }) => {
    const repo = project({ ...GREETER, "vise.lock": "{}" });
    truncateSync(repo.path(file), limit * MIB + 1);
    const reply = await repo.json("gate");
    expectOutcome(reply, "human");
    expect(explanation(reply)).toContain(file);
    expect(explanation(reply)).toContain(`${limit} MiB`);
  });

  test("over 100,000 probes", async () => {
    const probes = Array.from({ length: 251 }, (_, index) => [
      `p${index}`,
      { each: "cases/*", run: 'touch "$HOME/ran"' },
    ]);
    const cases = Array.from({ length: 400 }, (_, index) => [`cases/${index}`, ""]);
    const repo = project({ "vise.toml": manifest(Object.fromEntries(probes)), ...Object.fromEntries(cases) });
    const reply = await repo.json("record");
    expectOutcome(reply, "human");
    expect(explanation(reply)).toMatch(/100,?000/);
    expect(repo.home.exists("ran")).toBe(false);
  });
});
