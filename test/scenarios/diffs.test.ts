import { describe, expect, test } from "vitest";
import { blobPath, expectOutcome, manifest, project, recorded, sha256 } from "../support/index.js";

const SHOW = manifest({ show: "cat output" });

/** The diff that verify gives when a probe's output goes from `before` to `after`. */
async function diffOf(before: string | Buffer, after: string | Buffer): Promise<string> {
  const repo = await recorded({ "vise.toml": SHOW, output: before });
  repo.write({ output: after });
  const reply = await repo.json("verify");
  expectOutcome(reply, "behavior", ["show"]);
  return reply.failures.show.diff;
}

const numbered = (count: number, word: string) =>
  Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join("");

test("a diff starts at the first line that differs, with a little context", async () => {
  const before = numbered(100, "row");
  const diff = await diffOf(before, before.replace("row 50\n", "row fifty\n"));
  expect(diff).toContain("@@ stdout, line 50 @@");
  expect(diff).toContain("  row 49\n- row 50\n+ row fifty\n  row 51");
  expect(diff).not.toMatch(/row [46]0/);
});

test.each([
  { change: "a line feed that becomes a carriage return", before: "a\nb", after: "a\rb", shows: "+ a\\rb" },
  { change: "lost final newlines", before: "x\n\n", after: "x", shows: /newline/ },
  { change: "a space that becomes a tab", before: "a b\n", after: "a\tb\n", shows: "+ a\\tb" },
  { change: "trailing spaces", before: "a\n", after: "a  \n", shows: "+ a··" },
  { change: "a byte order mark", before: "a\n", after: "\ufeffa\n", shows: /feff|ef bb bf/i },
])("$change is red and visible", async ({ before, after, shows }) => {
  expect(await diffOf(before, after)).toMatch(shows);
});

test("binary output is shown as offset and hex", async () => {
  const diff = await diffOf(Buffer.from([1, 2, 0xff]), Buffer.from([1, 2, 0xfe]));
  expect(diff).toMatch(/(offset|byte) (0x0*)?2\b/);
  expect(diff).toMatch(/^- .*\bff\b.*\n\+ .*\bfe\b/im);
});

test("40,000 changed lines fit in a screenful", async () => {
  const diff = await diffOf("old\n".repeat(40_000), "new\n".repeat(40_000));
  expect(diff).toMatch(/- old.*\+ new/s);
  expect(diff.split("\n").length).toBeLessThanOrEqual(50);
});

test("a line of 8,000 characters is clipped around the one that changed", async () => {
  const line = (middle: string) => `${"x".repeat(5000)}${middle}${"x".repeat(2999)}\n`;
  const diff = await diffOf(line("A"), line("B"));
  expect(diff).toMatch(/xAx.*\n.*xBx/);
  expect(diff.length).toBeLessThan(800);
});

test("a probe's control characters never reach the terminal", async () => {
  const repo = await recorded({
    "vise.toml": manifest({ show: "cat output", fails: "cat output >&2; exit $(cat code)" }),
    output: "plain\n",
    code: "0",
  });
  const controls = ["\x1b", "\x07", "\b", "\r", "\x9b", "\u202e"];
  for (const [command, code] of [
    ["verify", "127"],
    ["record --i-reviewed-the-diff", "1"],
  ]) {
    repo.commit({ output: `loud${controls.join("[0m")}\n`, code });
    const { output } = await repo.vise(command);
    expect(output).toContain("loud");
    expect(controls.filter((control) => output.includes(control))).toEqual([]);
  }
});

describe("bounded capture", () => {
  const LIMIT = 262_144;

  test("output up to the limit is a blob; past it, a hash that is still compared exactly", async () => {
    const fits = "a".repeat(LIMIT);
    const repo = project({ "vise.toml": manifest({ fits: "cat fits", over: "cat fits last" }), fits, last: "1" });
    expect((await repo.vise("record")).output).toMatch(/over.*keep/s);
    const { probes } = repo.lockfile();
    expect(probes.fits).not.toHaveProperty("stdout_large");
    expect(probes.over).toMatchObject({ stdout: sha256(`${fits}1`), stdout_large: true });
    expect([repo.exists(blobPath(fits)), repo.exists(blobPath(`${fits}1`))]).toEqual([true, false]);
    expectOutcome(await repo.json("gate"), "green");

    repo.write({ last: "2" });
    expectOutcome(await repo.json("verify"), "behavior", ["over"]);
  });

  test("keep raises the limit, so that a late change gets a diff", async () => {
    const output = numbered(40_000, "row");
    const repo = await recorded({
      "vise.toml": manifest({ show: "cat output" }, { vise: { keep: 4_194_304 } }),
      output,
    });
    repo.replace("output", "row 39999\n", "late\n");
    expect((await repo.json("verify")).failures.show.diff).toContain("- row 39999\n+ late");
  });
});
