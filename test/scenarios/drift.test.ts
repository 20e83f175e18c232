import { describe, expect, test } from "vitest";
import { counts, expectOutcome, explanation, freeze, manifest, project, recorded, sha256 } from "../support/index.js";

const NOTE = 'echo ran >> "$HOME/ran"';

describe("the fingerprint", () => {
  test("a different tool runs nothing and names both versions; white space around it does not count", async () => {
    const repo = project({
      "vise.toml": manifest({ a: NOTE, b: NOTE }, { env: { fingerprint: ['cat "$HOME/version"'] } }),
    });
    repo.home.write({ version: "v20\n" });
    await freeze(repo);
    repo.home.write({ version: "  v20\n\n" });
    expectOutcome(await repo.json("gate"), "green");

    repo.home.write({ version: "v22\n", ran: "" });
    const reply = await repo.json("gate");
    expectOutcome(reply, "human", ["fingerprint"]);
    expect(reply.failures.fingerprint.detail).toMatch(/v20.*v22|v22.*v20/s);
    expect(reply.counts).toMatchObject({ declared: 2, pass: 0 });
    expect(repo.home.lines("ran")).toEqual([]);
  });

  test("changed stubs, or a fingerprint taken out of the manifest, run nothing", async () => {
    const env = { fingerprint: ["echo v1"] };
    const repo = await recorded({ "vise.toml": manifest({ a: NOTE }, { env }) });
    repo.home.remove("ran");
    for (const tables of [{ env, stubs: { tz: "Asia/Tokyo" } }, {}]) {
      repo.write({ "vise.toml": manifest({ a: NOTE }, tables) });
      expectOutcome(await repo.json("gate"), "human", ["fingerprint"]);
    }
    expect(repo.home.lines("ran")).toEqual([]);
  });

  test("a fingerprint command that cannot run is not frozen", async () => {
    const repo = project({
      "vise.toml": manifest({ a: "true" }, { env: { fingerprint: ["no-such-tool --version"] } }),
    });
    const reply = await repo.json("record");
    expectOutcome(reply, "human", ["fingerprint"]);
    expect(explanation(reply)).toContain("no-such-tool");
    expect(repo.baseline()).toEqual({});
  });
});

describe("dependencies", () => {
  test("an edited or deleted one is the agent's to restore, and its probe is not run", async () => {
    const repo = await recorded({
      "vise.toml": manifest({ reads: { run: NOTE, deps: ["./data/in.csv"] }, other: "true" }),
      "data/in.csv": "1\n",
    });
    repo.home.remove("ran");
    for (const change of [() => repo.write({ "data/in.csv": "2\n" }), () => repo.remove("data")]) {
      change();
      const reply = await repo.json("gate");
      expectOutcome(reply, "fix_probe", ["reads"]);
      expect(reply.failures.reads.detail).toContain("data/in.csv");
      expect(reply.counts).toEqual(counts({ declared: 2, pass: 1, harness: 1 }));
    }
    expect(repo.home.lines("ran")).toEqual([]);
  });

  test("one that does not exist is named at record", async () => {
    const reply = await project({ "vise.toml": manifest({ reads: { run: "true", deps: ["absent.csv"] } }) }).json(
      "record",
    );
    expect(reply.exit).toBe(2);
    expect(explanation(reply)).toContain("absent.csv");
  });

  test("globs and folders skip dotfiles unless named, and notice a file that is added", async () => {
    const repo = await recorded({
      "vise.toml": manifest({
        folder: { run: "true", deps: ["data"] },
        glob: { run: "true", deps: ["data/*.csv"] },
        dotted: { run: "true", deps: ["data/.*.csv"] },
        literal: { run: "true", deps: ["pages/[id].js"] },
      }),
      "data/a.csv": "",
      "data/deep/b.txt": "",
      "data/.hidden.csv": "",
      "pages/[id].js": "",
      "pages/i.js": "",
    });
    const depsOf = (id: string) => Object.keys(repo.lockfile().probes[id].deps);
    expect(depsOf("folder")).toEqual(["data/a.csv", "data/deep/b.txt"]);
    expect(depsOf("glob")).toEqual(["data/a.csv"]);
    expect(depsOf("dotted")).toEqual(["data/.hidden.csv"]);
    expect(depsOf("literal")).toEqual(["pages/[id].js"]);

    repo.write({ "data/new.csv": "" });
    const reply = await repo.json("gate");
    expectOutcome(reply, "fix_probe", ["folder", "glob"]);
    expect(reply.failures.glob.detail).toContain("data/new.csv");
  });

  test("stdin feeds a file's exact bytes, and makes it a dependency", async () => {
    const input = Buffer.from([0xff, 0x00, 0x0d, 0x0a]);
    const repo = await recorded({ "vise.toml": manifest({ echo: { run: "cat", stdin: "in.bin" } }), "in.bin": input });
    expect(repo.lockfile().probes.echo).toMatchObject({ stdout: sha256(input), deps: { "in.bin": sha256(input) } });
    repo.write({ "in.bin": "other" });
    expectOutcome(await repo.json("gate"), "fix_probe", ["echo"]);
  });
});

test("reordering, spelling out defaults and adding comments is not drift", async () => {
  const repo = await recorded({
    "vise.toml": manifest({ one: { run: "true", deps: ["a", "b"] }, two: "true" }),
    a: "",
    b: "",
  });
  const respelled = manifest(
    { two: { run: "true", env: {}, files: [] }, one: { timeout: 30, deps: ["b", "a"], run: "true" } },
    { stubs: { tz: "UTC" } },
  );
  repo.write({ "vise.toml": `# Tidied.\n${respelled}` });
  expectOutcome(await repo.json("gate"), "green");
});
