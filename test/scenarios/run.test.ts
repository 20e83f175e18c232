import { expect, test } from "vitest";
import { manifest, project, sha256, until } from "../support/index.js";

test("run passes a probe's streams and exit code through, with no baseline and no journal", async () => {
  const repo = project({ "vise.toml": manifest({ app: "printf 'a\\r\\nb'; printf oops >&2; exit 7" }) });
  expect(await repo.vise("run app")).toMatchObject({ exit: 7, stdout: "a\r\nb", stderr: "oops" });
  expect(await repo.json("run app")).toMatchObject({
    cmd: "run",
    exit: 7,
    probe: "app",
    stdout: "a\r\nb",
    stdout_size: 4,
    stdout_hash: sha256("a\r\nb"),
    stdout_truncated: false,
    stderr: "oops",
    next: { action: "proceed" },
  });
  expect(repo.snapshot("vise.lock", ".vise/journal.jsonl")).toEqual({});
});

test("run streams while the probe is still going", async () => {
  const repo = project({
    "vise.toml": manifest({ app: 'echo early >&2; until [ -e "$HOME/go" ]; do sleep 0.02; done' }),
  });
  const running = repo.start("run app");
  await until(() => running.stderrSoFar() === "early\n");
  repo.home.write({ go: "" });
  expect((await running.finished).exit).toBe(0);
});

test("in JSON, bytes that are not UTF-8 come as base64, and artifacts as hashes", async () => {
  const repo = project({
    "vise.toml": manifest({ binary: "printf '\\377\\000'", writes: { run: "echo 1 > one.txt", files: ["one.txt"] } }),
  });
  const binary = await repo.json("run binary");
  expect(binary).toMatchObject({ stdout_base64: "/wA=", stdout_size: 2, stderr: "" });
  expect(binary).not.toHaveProperty("stdout");
  expect(binary.files).toEqual({});
  expect((await repo.json("run writes")).files).toEqual({ "one.txt": sha256("1\n") });
});

test("long output is streamed whole, and in JSON hashed whole but kept in part", async () => {
  const repo = project({ "vise.toml": manifest({ long: "yes | head -c 1000000" }) });
  const whole = sha256("y\n".repeat(500_000));
  expect(sha256((await repo.vise("run long")).stdout)).toBe(whole);
  const reply = await repo.json("run long");
  expect(reply).toMatchObject({ stdout_size: 1_000_000, stdout_hash: whole, stdout_truncated: true });
  expect(reply.stdout).toHaveLength(262_144);
});

test("run exits 127 as the probe did, and 2 for a stray write", async () => {
  const repo = project({ "vise.toml": manifest({ tool: "no-such-tool", stray: "touch stray.txt" }) });
  expect((await repo.vise("run tool")).exit).toBe(127);
  expect(await repo.vise("run stray")).toMatchObject({ exit: 2, output: expect.stringContaining("stray.txt") });
});
