import { describe, expect, test } from "vitest";
import { blobPath, expectOutcome, manifest, project, recorded, sha256 } from "../support/index.js";

const numbered = (count: number, word: string) =>
  Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join("");

test("a diff starts at the first line that differs, with a little context", async () => {
  const before = numbered(100, "row");
  const repo = await recorded({ "vise.toml": manifest({ show: "cat output" }), output: before });
  repo.replace("output", "row 50\n", "row fifty\n");
  const reply = await repo.json("verify");
  expectOutcome(reply, "behavior", ["show"]);
  const { diff } = reply.failures.show;
  expect(diff).toContain("@@ stdout, line 50 @@");
  expect(diff).toContain("  row 49\n- row 50\n+ row fifty\n  row 51");
  expect(diff).not.toMatch(/row [46]0/);
});

test("output is compared as bytes: a byte order mark, line ends and invalid text are each red", async () => {
  const changes = {
    mark: ["a\n", "\ufeffa\n"],
    carriage: ["a\nb", "a\rb"],
    newlines: ["x\n\n", "x"],
    tab: ["a b\n", "a\tb\n"],
    spaces: ["a\n", "a  \n"],
    binary: [Buffer.from([1, 2, 0xff]), Buffer.from([1, 2, 0xfe])],
  };
  const each = (make) => Object.fromEntries(Object.entries(changes).map(([id, sides]) => [id, make(id, sides)]));
  const repo = await recorded({ "vise.toml": manifest(each((id) => `cat ${id}`)), ...each((_, [before]) => before) });
  repo.write(each((_, [, after]) => after));
  const reply = await repo.json("verify");
  expectOutcome(reply, "behavior", Object.keys(changes));
  expect(reply.failures.binary.diff).toMatch(/^- .*\bff\b.*\n\+ .*\bfe\b/im);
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
