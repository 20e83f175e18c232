import { describe, expect, test } from "vitest";
import {
  blobPath,
  expectOutcome,
  explanation,
  freeze,
  GREETER,
  manifest,
  type Project,
  project,
  recorded,
  sha256,
} from "../support/index.js";

const PLATFORM = { os: process.platform, arch: process.arch === "x64" ? "amd64" : process.arch };
const STUBS = { tz: "UTC", lang: "C", seed: "1729", network: "declared-off" };
const pretty = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

describe("the format", () => {
  test("fields come in their order, map keys sorted, empty maps left out", async () => {
    const build = "mkdir -p out; echo z > out/z; echo a > out/a";
    const repo = project({
      "vise.toml": manifest(
        {
          count: { run: "wc -l < in.csv && echo é", deps: ["in.csv"] },
          build: { run: build, files: ["out/z", "out/a"], env: { Z: "1", A: "\u2028" }, timeout: 5 },
        },
        {
          env: { fingerprint: ["echo ' v20 '"] },
          metric: [{ id: "size", run: "echo 12", enforce: "no-regress", version_cmd: "echo 3.8" }],
        },
      ),
      "in.csv": "a\nb\n",
    });
    const recorded_commit = repo.git("rev-parse", "HEAD");
    const counted = (await repo.shell("wc -l < in.csv && echo é")).stdout;
    await freeze(repo);

    const buildDefinition = `{"id":"build","run":"${build.replaceAll(">", "\\u003e")}","timeout":5,"files":["out/a","out/z"],"env":{"A":"\\u2028","Z":"1"}}`;
    const sizeDefinition =
      '{"id":"size","run":"echo 12","direction":"down","enforce":"no-regress","version_cmd":"echo 3.8","timeout":30}';
    expect(repo.read("vise.lock")).toBe(
      pretty({
        v: 1,
        fingerprint: { ...PLATFORM, stubs: STUBS, env: { "echo ' v20 '": "v20" } },
        probes: {
          build: {
            run_hash: sha256(buildDefinition),
            rules: 3,
            recorded_commit,
            exit: 0,
            stdout: sha256(""),
            stderr: sha256(""),
            files: { "out/a": sha256("a\n"), "out/z": sha256("z\n") },
          },
          count: {
            run_hash: "sha256:3a9657ae3f80175f42bb52f34f71cde5c5c3ddfc0400eac3758b9dc05e5f0aed",
            rules: 3,
            deps: { "in.csv": sha256("a\nb\n") },
            recorded_commit,
            exit: 0,
            stdout: sha256(counted),
            stderr: sha256(""),
          },
        },
        metrics: { size: { run_hash: sha256(sizeDefinition), value: 12, tool_version: "3.8" } },
      }),
    );
    for (const content of ["", "a\n", "z\n", counted]) expect(repo.read(blobPath(content))).toBe(content);
  });

  test("ids are sorted as text, numbers too", async () => {
    const repo = await recorded({ "vise.toml": manifest({ b: "true", 9: "true", 10: "true", Z: "true" }) });
    expect(repo.read("vise.lock").match(/(?<=^ {4}")\w+(?=": \{\n +"run_hash)/gm)).toEqual(["10", "9", "Z", "b"]);
  });

  test("a baseline written by another program in this format is judged as it stands", async () => {
    const repo = project(GREETER);
    const greet = {
      run_hash: sha256('{"id":"greet","run":"cat greeting.txt","timeout":30}'),
      recorded_commit: repo.git("rev-parse", "HEAD"),
      exit: 0,
      stdout: sha256("hello\n"),
      stderr: sha256(""),
    };
    repo.commit({
      "vise.lock": pretty({ v: 1, fingerprint: { ...PLATFORM, stubs: STUBS }, probes: { greet } }),
      [blobPath("hello\n")]: "hello\n",
      [blobPath("")]: "",
    });
    expectOutcome(await repo.json("gate"), "green");
  });

  test("the printed hash follows the manifest and the lockfile, not the code", async () => {
    const repo = await recorded(GREETER);
    const { lock } = await repo.json("gate");
    repo.write({ "greeting.txt": "changed\n" });
    expect((await repo.json("gate")).lock).toBe(lock);

    repo.replace("vise.lock", /(?<="recorded_commit": ")\w+/, "0".repeat(40));
    const afterLockfile = (await repo.json("gate")).lock;
    repo.replace("vise.toml", "[vise]", "# edited\n[vise]");
    const afterManifest = (await repo.json("gate")).lock;
    expect(new Set([lock, afterLockfile, afterManifest]).size).toBe(3);
  });
});

describe("damage", () => {
  test("a damaged lockfile is never read as no baseline, and never rewritten", async () => {
    const repo = await recorded(GREETER);
    const whole = repo.read("vise.lock");
    const damages: [string, RegExp][] = [
      ["", /vise\.lock/],
      [whole.replace('"v": 1', '"v": 2'), /newer/],
    ];
    for (const [damaged, cause] of damages) {
      repo.commit({ "vise.lock": damaged });
      const reply = await repo.json("gate");
      expectOutcome(reply, "human", ["vise.lock"]);
      expect(explanation(reply)).toMatch(cause);
      expect(repo.read("vise.lock")).toBe(damaged);
    }
  });

  test("not even a reviewed record rewrites a lockfile from a newer vise", async () => {
    const repo = await recorded(GREETER);
    repo.replace("vise.lock", '"v": 1', '"v": 2');
    repo.commit();
    expectOutcome(await repo.json("record --i-reviewed-the-diff"), "human");
    expect(repo.lockfile().v).toBe(2);
  });

  test("a blob edited to match a regression does not turn it green", async () => {
    const repo = await recorded(GREETER);
    repo.write({ "greeting.txt": "goodbye\n", [blobPath("hello\n")]: "goodbye\n" });
    const reply = await repo.json("gate");
    expectOutcome(reply, "human");
    expect(explanation(reply)).toMatch(/blob/);
  });

  test.each([
    ["lost", (repo: Project) => repo.remove(blobPath("hello\n"))],
    ["reformatted", (repo: Project) => repo.write({ [blobPath("hello\n")]: "hello;\n" })],
  ])("a %s blob stops the gate until a preview is accepted", async (_, damage) => {
    const repo = await recorded(GREETER);
    const baseline = repo.baseline();
    damage(repo);
    repo.commit();

    const reply = await repo.json("gate");
    expectOutcome(reply, "human");
    expect(explanation(reply)).toMatch(/blob.*--preview/s);

    const { candidate } = await repo.json("record --preview");
    expectOutcome(await repo.json(["record", "--accept", candidate]), "green");
    expect(repo.snapshot("vise.lock", blobPath("hello\n"))).toEqual({
      "vise.lock": baseline["vise.lock"],
      [blobPath("hello\n")]: "hello\n",
    });
  });

  test("a real merge conflict is named, left alone, and resolved by a preview against HEAD", async () => {
    const repo = await recorded({ "vise.toml": manifest({ both: "cat a b" }), a: "a\n", b: "b\n" });
    for (const [branch, change] of [
      ["theirs", { a: "A\n" }],
      ["ours", { b: "B\n" }],
    ] as const) {
      repo.git("checkout", "-b", branch, "main");
      repo.commit(change);
      await repo.json("record --i-reviewed-the-diff");
      repo.commit();
    }
    expect(() => repo.git("merge", "theirs")).toThrow(/CONFLICT/);
    const conflicted = repo.baseline();

    const reply = await repo.json("gate");
    expectOutcome(reply, "human", ["vise.lock"]);
    expect(explanation(reply)).toMatch(/conflict.*--preview/s);
    expectOutcome(await repo.json("record --allow-dirty"), "human");
    const preview = await repo.json("record --preview");
    expect(preview.review_diff).toMatch(/- a\n\s*\+ A\n\s+B/);
    expect(repo.baseline()).toEqual(conflicted);

    expectOutcome(await repo.json(["record", "--accept", preview.candidate, "--allow-dirty"]), "green");
    repo.commit();
    expectOutcome(await repo.json("gate"), "green");
  });
});

test("a project that is moved without its baseline cannot start afresh", async () => {
  const repo = await recorded({ "vise.toml": manifest({ a: "echo a" }) });
  repo.write({ "sub/vise.toml": manifest({ a: "echo b" }) });
  repo.git("rm", "-r", "--quiet", "vise.toml", "vise.lock", ".vise");
  const reply = await repo.json("record --allow-dirty", { cwd: "sub" });
  expectOutcome(reply, "human", ["vise.lock"]);
  expect(explanation(reply)).toContain("vise.lock has just been deleted");
});

describe("another machine", () => {
  test("a clone with core.autocrlf=true is green", async () => {
    const origin = await recorded({ "vise.toml": manifest({ unix: "echo one\necho two\n", dos: "printf 'a\\r\\n'" }) });
    const clone = origin.clone("--config", "core.autocrlf=true");
    expect(clone.read("vise.toml")).toContain("\r\n");
    expectOutcome(await clone.json("gate"), "green");
  });

  test("on another platform a match is green, and a mismatch is for a person and names both", async () => {
    const repo = await recorded(GREETER);
    const other = PLATFORM.os === "linux" ? "darwin" : "linux";
    repo.replace("vise.lock", `"os": "${PLATFORM.os}"`, `"os": "${other}"`);
    expectOutcome(await repo.json("gate"), "green");

    repo.write({ "greeting.txt": "changed\n" });
    const reply = await repo.json("gate");
    expectOutcome(reply, "human");
    expect(explanation(reply)).toContain("linux");
    expect(explanation(reply)).toContain("darwin");
  });
});
