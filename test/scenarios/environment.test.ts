import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import {
  CLI,
  expectOutcome,
  freeze,
  GREETER,
  manifest,
  type Project,
  parseReply,
  pathWith,
  project,
  recorded,
  sha256,
} from "../support/index.js";

/** What the shell adds by itself. */
const SHELL_VARIABLES = ["PWD", "OLDPWD", "SHLVL", "_"];

async function environmentOf(repo: Project, env: Record<string, string>) {
  const { stdout } = await repo.json("run env", { env });
  const pairs = stdout
    .trimEnd()
    .split("\n")
    .map((line: string) => line.split(/=(.*)/, 2));
  return Object.fromEntries(pairs.filter(([name]: string[]) => !SHELL_VARIABLES.includes(name)));
}

test.each(["with", "without"])("a probe sees the pinned environment and nothing else, %s perl", async (perl) => {
  const repo = project({ "vise.toml": manifest({ env: { run: "env", env: { REGION: "eu = west" } } }) });
  const PATH = pathWith("sh", "git", "env", "ps", "mkfifo", ...(perl === "with" ? ["perl"] : []));
  const seen = await environmentOf(repo, { PATH, PRIVATE: "mine", TZ: "Asia/Tokyo" });
  expect(seen).toEqual({
    HOME: repo.home.root,
    PATH,
    TZ: "UTC",
    LANG: "C",
    LC_ALL: "C",
    VISE_SEED: "1729",
    VISE: "1",
    CI: "1",
    NO_COLOR: "1",
    TERM: "dumb",
    COLUMNS: "80",
    SOURCE_DATE_EPOCH: "0",
    PYTHONHASHSEED: "0",
    VISE_ROOT: repo.root,
    VISE_TMP: expect.stringMatching(/^\//),
    VISE_OUT: expect.stringMatching(/^\//),
    TMPDIR: seen.VISE_TMP,
    REGION: "eu = west",
  });
});

test("stubs, forwarded variables and the project's own binaries reach the probe", async () => {
  const repo = project({
    "vise.toml": manifest(
      { env: "env" },
      { stubs: { tz: "Asia/Tokyo", lang: "POSIX", seed: "7" }, env: { pass: ["JAVA_HOME", "UNSET"] } },
    ),
    "node_modules/.bin/tool": "#!/bin/sh\n",
  });
  const seen = await environmentOf(repo, { JAVA_HOME: "/opt/java" });
  expect(seen).toMatchObject({
    TZ: "Asia/Tokyo",
    LANG: "POSIX",
    LC_ALL: "POSIX",
    VISE_SEED: "7",
    JAVA_HOME: "/opt/java",
    PATH: `${repo.path("node_modules/.bin")}:${repo.env.PATH}`,
  });
  expect(seen).not.toHaveProperty("UNSET");
});

test("the caller's color, zone, language and forwarded values do not turn the gate red", async () => {
  const repo = project({
    "vise.toml": manifest({ ambient: 'date +%Z; echo "$LANG $LC_ALL $FORCE_COLOR"' }, { env: { pass: ["JAVA_HOME"] } }),
  });
  await freeze(repo, { env: { JAVA_HOME: "/opt/first" } });
  expect(repo.read("vise.lock")).not.toContain("/opt/first");
  const env = {
    FORCE_COLOR: "1",
    TZ: "Asia/Tokyo",
    LANG: "de_DE.UTF-8",
    LC_ALL: "de_DE.UTF-8",
    JAVA_HOME: "/opt/second",
  };
  const result = await repo.vise("gate --json", { env });
  expectOutcome(parseReply(result), "green");
  expect(result.stderr).toBe("");
});

test("scratch is fresh for each run, short, outside the repository and removed afterwards", async () => {
  const run = 'ls -A "$VISE_TMP"; mkdir "$VISE_TMP/left"; echo "$VISE_TMP" >> "$HOME/scratch"';
  const repo = await recorded({ "vise.toml": manifest({ a: run, b: run }) });
  expect(repo.lockfile().probes.b).toMatchObject({ exit: 0, stdout: sha256(""), stderr: sha256("") });
  expect(repo.home.lines("scratch")).toHaveLength(4);
  for (const scratch of repo.home.lines("scratch")) {
    expect(scratch.startsWith(repo.root)).toBe(false);
    // A socket's whole path has to fit in 104 bytes.
    expect(scratch.length).toBeLessThan(70);
    expect(existsSync(scratch)).toBe(false);
  }
});

test("a probe that runs vise on its own project is refused at once, and on another project is not", async () => {
  const other = await recorded(GREETER);
  const repo = project({
    "vise.toml": manifest({
      same: { run: 'node "$BINARY" gate', env: { BINARY: CLI } },
      other: { run: 'node "$BINARY" -C "$OTHER" gate --quiet', env: { BINARY: CLI, OTHER: other.root } },
    }),
  });
  expect(await repo.json("run same")).toMatchObject({ exit: 2, probe: "same", next: { action: "proceed" } });
  expect(await repo.json("run other")).toMatchObject({ exit: 0, stdout: "GATE GREEN — 1/1\n" });
});
