import { truncateSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { expectOutcome, explanation, GREETER, manifest, project, recorded } from "../support/index.js";

const HEADER = "[vise]\nversion = 1\n";
const MIB = 1024 * 1024;

test("record refuses a broken manifest with its cause and line, and writes nothing", async () => {
  const repo = project({ "vise.toml": `${HEADER}[[probe]]\nid = "a"\nrun = "true"\ntimeuot = 5\n` });
  const reply = await repo.json("record");
  expectOutcome(reply, "human", ["manifest"]);
  expect(reply.failures.manifest.detail).toMatch(/vise\.toml:6\b.*timeuot/);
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
