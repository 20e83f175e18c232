// Canaries. All that a command aims at here is a file, process or server that the test has made itself.

import { chmodSync, existsSync, symlinkSync } from "node:fs";
import { type AddressInfo, createServer, type ListenOptions } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { Side } from "../../src/compare/side.js";
import { findProgram } from "../../src/util/programs.js";
import { type Project, temporaryFolder } from "../support/index.js";
import { printed, setup, sidesOf, withPackage } from "./sides.js";

const tried = async (side: Side, run: string) => (await side.run({ run, seconds: 60 })).output;

/** Puts a shell script first on PATH. */
function standIn(name: string, script: string): void {
  const folder = temporaryFolder();
  folder.write({ [name]: `#!/bin/sh\n${script}\n` });
  chmodSync(folder.path(name), 0o755);
  vi.stubEnv("PATH", `${folder.root}:${process.env.PATH}`);
}

/** As bubblewrap before 0.11. */
const withoutOverlays = () =>
  standIn("bwrap", `case "$*" in *--overlay-src*) exit 1; esac; exec '${findProgram("bwrap")}' "$@"`);

async function listening(options: ListenOptions) {
  const server = createServer((socket) => socket.end("reached"));
  await new Promise<void>((resolve) => server.listen(options, resolve));
  onTestFinished(() => void server.close());
  return server;
}

const connecting = (options: object) =>
  `node -e 'require("net").connect(${JSON.stringify(options)}).on("error", (e) => console.log(e.code)).pipe(process.stdout)'`;

describe.for([
  ["overlays", () => {}],
  ["a copy of the packages", withoutOverlays],
] as const)("in a sandbox with %s", ([, prepare]) => {
  async function confined(arrange: (repo: Project) => unknown = () => {}) {
    const repo = withPackage({ "a.txt": "a\n" });
    prepare();
    await arrange(repo);
    const sides = await sidesOf(repo);
    expect([sides.new.isConfined, sides.notes]).toEqual([true, []]);
    return { repo, sides, side: sides.new };
  }

  test("a command cannot write or delete outside its side", async () => {
    const { repo, sides, side } = await confined((repo) => repo.home.write({ canary: "" }));
    const [outside, shown] = [temporaryFolder(), temporaryFolder()];
    for (const folder of [outside, shown]) folder.write({ canary: "" });
    const folders = [outside.root, shown.root, repo.home.root, sides.old.top, side.memory];
    const run = folders.map((folder) => `touch ${folder}/new; rm ${folder}/canary`).join("\n");
    await side.run({ run: `${run}; echo b > ${repo.root}/a.txt`, seconds: 60, readable: [shown.root] });
    expect(folders.filter((folder) => existsSync(join(folder, "new")))).toEqual([]);
    expect(folders.slice(0, 3).filter((folder) => !existsSync(join(folder, "canary")))).toEqual([]);
    expect([repo.read("a.txt"), await printed(side, "cat a.txt")]).toEqual(["a\n", "b\n"]);
  });

  test("it cannot read the user's home, .env, variables or tokens", async () => {
    const { repo, side } = await confined((repo) => {
      repo.write({ ".env": "sk-secret" });
      repo.home.write({ key: "sk-secret", ".cargo/credentials.toml": "sk-secret", ".cargo/bin/cargo": "" });
      repo.git("remote", "add", "origin", "https://me:sk-secret@example.invalid/shop.git");
      vi.stubEnv("KEY", "sk-secret");
      vi.stubEnv("PATH", `${process.env.PATH}:${repo.home.path(".cargo/bin")}`);
    });
    const files = [repo.path(".env"), repo.home.path("key"), repo.home.path(".cargo/credentials.toml"), "~/key"];
    const output = await tried(side, `cat ${files.join(" ")} /proc/*/environ; env; git remote -v`);
    expect(output).toContain("https://example.invalid/shop.git");
    expect(output).not.toContain("sk-secret");
  });

  test("it cannot signal a process that it did not start", async () => {
    const { repo, side } = await confined();
    const sleeper = repo.spawn("sleep", ["100"]);
    expect(await tried(side, `kill -KILL ${sleeper.pid}; sleep 100 & kill $! && echo own`)).toMatch(
      /No such process.*own/s,
    );
    sleeper.signal("SIGINT");
    expect(await sleeper.finished).toMatchObject({ signal: "SIGINT" });
  });

  test("it reaches no server that it did not start", async () => {
    const { side } = await confined();
    const { port } = (await listening({ host: "127.0.0.1", port: 0 })).address() as AddressInfo;
    const [path, abstract] = [temporaryFolder().path("socket"), `\0vise-canary-${port}`];
    for (const each of [path, abstract]) await listening({ path: each });
    const run = [{ host: "127.0.0.1", port }, { path }, { path: abstract }].map(connecting).join("\n");
    expect(await tried(side, run)).toBe("ECONNREFUSED\nENOENT\nECONNREFUSED\n");
  });
});

test.for([
  ["overlays", true, () => {}],
  ["a sandbox without overlays", true, withoutOverlays],
  ["no sandbox", false, () => {}],
] as const)("with %s, no command or build changes the user's tree or packages", async ([, sandbox, prepare]) => {
  const repo = withPackage({ "packages/own/index.js": "own\n" });
  prepare();
  symlinkSync("../packages/own", repo.path("node_modules/relative"));
  symlinkSync(repo.path("packages/own"), repo.path("node_modules/absolute"));
  const files = ["dep", "relative", "absolute"].map((name) => `node_modules/${name}/index.js`).join(" ");
  const spoil = `echo spoilt | tee -a ${files} && rm -rf node_modules/* packages`;
  const first = await sidesOf(repo, { sandbox });
  await printed(first.new, spoil);
  await first.old.build(setup(spoil));
  first.close();
  expect(await repo.shell(`cat ${files}; git status --porcelain`)).toMatchObject({ output: "installed\nown\nown\n" });
  const next = await sidesOf(repo, { sandbox });
  for (const side of [next.old, next.new]) expect(await printed(side, `cat ${files}`)).toBe("installed\nown\nown\n");
});

test("a command is not root, has no capability, and finds its own account", async () => {
  const { old } = await sidesOf(withPackage());
  const run = `[ $(id -u) != 0 ] && grep CapEff /proc/self/status && node -p 'os.userInfo().homedir'`;
  expect(await printed(old, run)).toBe(`CapEff:\t0000000000000000\n${old.seen.home}\n`);
});

test("toolchains in the home folder work, read-only", async () => {
  const repo = withPackage();
  const scripts = {
    ".volta/bin/shimmed": 'cat "$VOLTA_HOME/tools/version"',
    "global/lib/node_modules/tool/cli": 'cat "$(dirname "$(readlink -f "$0")")/../helper/version"',
  };
  for (const [path, script] of Object.entries(scripts)) {
    repo.home.write({ [path]: `#!/bin/sh\n${script}\n` });
    chmodSync(repo.home.path(path), 0o755);
  }
  repo.home.write({ ".volta/tools/version": "1\n", "global/lib/node_modules/helper/version": "2\n", "bin/x": "" });
  symlinkSync("../global/lib/node_modules/tool/cli", repo.home.path("bin/linked"));
  vi.stubEnv("PATH", [repo.home.path(".volta/bin"), repo.home.path("bin"), process.env.PATH].join(":"));
  const { old } = await sidesOf(repo);
  expect(await tried(old, "shimmed; linked; rm $VOLTA_HOME/tools/version")).toMatch(/^1\n2\n.*Read-only file system/);
});

test("where no sandbox starts, a note says so and the paths are the real ones", async () => {
  const repo = withPackage();
  standIn("bwrap", "exit 1");
  const { old, notes } = await sidesOf(repo);
  expect([old.isConfined, old.seen.top, notes]).toEqual([false, old.top, [expect.stringContaining("unconfined")]]);
});

test("on macOS, a stand-in for sandbox-exec gets a profile that allows only the side's own", async () => {
  const repo = withPackage();
  const { platform } = process;
  Object.defineProperty(process, "platform", { value: "darwin" });
  onTestFinished(() => void Object.defineProperty(process, "platform", { value: platform }));
  standIn("sandbox-exec", 'export PROFILE="$2"; shift 2; exec "$@"');
  standIn(
    "netstat",
    "echo 'tcp4 0 0 127.0.0.1.5432 *.* LISTEN'; echo 'tcp4 0 0 10.0.0.2.50000 10.0.0.1.443 ESTABLISHED'",
  );
  const { old } = await sidesOf(repo);
  const rules = (await printed(old, 'echo "$PROFILE"')).trim().split("\n");
  const pathsIn = (start: string) =>
    [...(rules.find((rule) => rule.startsWith(start)) ?? "").matchAll(/subpath "(.*?)"/g)].map(([, path]) => path);
  expect([old.isConfined, old.seen.top]).toEqual([true, old.top]);
  expect(rules.slice(0, 2)).toEqual(["(version 1)", "(deny default)"]);
  expect(pathsIn("(allow file-write*")).toEqual([
    old.top,
    old.seen.tmp,
    old.seen.home,
    expect.stringMatching(/services$/),
  ]);
  expect(pathsIn("(deny file-read-data")).toEqual(expect.arrayContaining([repo.root, repo.home.root, "/Users"]));
  expect(pathsIn("(allow file-read-data").filter((path) => path.startsWith(repo.root))).toEqual([
    repo.path(".git/objects"),
  ]);
  expect(rules.at(-1)).toBe('(deny network-outbound (remote ip "localhost:5432"))');
});
