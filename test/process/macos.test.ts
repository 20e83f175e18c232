// Each test imitates one way in which macOS differs from Linux.

import { chmodSync, realpathSync } from "node:fs";
import { Socket } from "node:net";
import { afterEach, expect, test, vi } from "vitest";
import { findProject, insideOwnProbe } from "../../src/git/project.js";
import { DirectLauncher } from "../../src/process/direct-launcher.js";
import { listedCarrying } from "../../src/process/process-table.js";
import { temporaryFolder } from "../support/folder.js";
import { project, until } from "../support/index.js";

afterEach(() => vi.restoreAllMocks());

test("a stray is found after 2 MiB of other processes", () => {
  const folder = temporaryFolder();
  folder.write({
    ps: '#!/bin/sh\nexec /bin/cat "$0.txt"\n',
    "ps.txt": `${`  100   100 editor PATH=${"x".repeat(1024)}\n`.repeat(2048)}  902   901 sleep 99 TMPDIR=/tmp/vise-abc\n`,
  });
  chmodSync(folder.path("ps"), 0o755);
  expect(listedCarrying("/tmp/vise-abc", folder.path("ps"))).toEqual([{ pid: 902, group: 901 }]);
});

test("output is read whole and in order, though no event reports the end of a named pipe", async () => {
  const { push } = Socket.prototype;
  vi.spyOn(Socket.prototype, "push").mockImplementation(function (bytes) {
    return bytes !== null && push.call(this, bytes);
  });
  const folder = temporaryFolder();
  let made = 0;
  const launcher = new DirectLauncher(() => folder.path(`pipe-${made++}`));

  // The second command gets the pipes of the first.
  for (const lines of [100_000, 1]) {
    const seen = { stdout: "", stderr: "", drained: false };
    launcher.launch(
      { run: `seq ${lines}; echo done >&2`, cwd: folder.root, env: { PATH: process.env.PATH } },
      {
        started() {},
        exited() {},
        output: (stream, bytes) => (seen[stream] += bytes),
        drained: () => (seen.drained = true),
      },
    );
    await until(() => seen.drained);
    expect(seen.stdout).toBe(Array.from({ length: lines }, (_, index) => `${index + 1}\n`).join(""));
    expect(seen.stderr).toBe("done\n");
  }
});

test("a folder typed in another letter case is known by its spelling on disk", async () => {
  const repo = project({ "app/vise.toml": "", "APP/vise.toml": "" });
  const { native } = realpathSync;
  vi.spyOn(realpathSync, "native").mockImplementation((path) => native(path).replace(/APP$/, "app"));

  expect(await findProject("gate", repo.path("APP"))).toMatchObject({ root: repo.path("app"), prefix: "app/" });
  vi.stubEnv("VISE_ROOT", repo.path("APP"));
  expect(insideOwnProbe(repo.path("app"))).toBe(true);
});
