import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { expectOutcome, freeze, GREETER, manifest, project, recorded } from "../support/index.js";

test.each([
  ["a shim that needs its environment", '#!/bin/sh\nexec "$PLENV_ROOT/libexec/plenv" exec perl "$@"\n'],
  ["missing its interpreter", "#!/no/such/shell\n"],
  ["a program that prints advice", "#!/bin/sh\necho No version is set\nread answer\n"],
  ["a program that hangs", "#!/bin/sh\nexec /bin/sleep 60\n"],
])("the gate works where perl is %s", async (_, script) => {
  const repo = await recorded(GREETER);
  repo.home.write({ "bin/perl": script });
  chmodSync(repo.home.path("bin/perl"), 0o755);
  expectOutcome(await repo.json("gate", { env: { PATH: `${repo.home.path("bin")}:${repo.env.PATH}` } }), "green");
});

test("a baseline that passes through a filter is read from a commit as a checkout would have it", async () => {
  const repo = project({
    "app/vise.toml": GREETER["vise.toml"],
    "app/greeting.txt": "hello\n",
    "app/.gitattributes": ".vise/blobs/* filter=packed\nvise.* filter=packed\n",
  });
  const inApp = { cwd: "app" };
  repo.git("config", "filter.packed.clean", "gzip -n");
  repo.git("config", "filter.packed.smudge", "gzip -d");
  repo.git("add", "--renormalize", ".");
  repo.commit();
  await freeze(repo, inApp);
  expect(repo.git("cat-file", "blob", "HEAD:app/vise.lock")).not.toContain("probes");
  expectOutcome(await repo.json("gate --against HEAD", inApp), "green");

  repo.commit({ "app/greeting.txt": "goodbye\n" });
  const { candidate } = await repo.json("record --preview", inApp);
  expectOutcome(await repo.json(["record", "--accept", candidate], inApp), "green");
  repo.commit();
  expect((await repo.vise("diff HEAD~1", inApp)).stdout).toMatch(/-\s?hello.*\+\s?goodbye/s);
});

test("dubious ownership gets git's own remedy", async () => {
  const repo = project(GREETER);
  const { exit, output } = await repo.vise("gate", { env: { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" } });
  expect(exit).toBe(2);
  expect(output).toContain(`git config --global --add safe.directory ${repo.root}`);
  expect(output).not.toContain("git init");
});

test("1,200 cases that each depend on them all are refused before any runs", async () => {
  const cases = Object.fromEntries(Array.from({ length: 1200 }, (_, at) => [`cases/${at}.txt`, ""]));
  const toml = manifest({ show: { run: 'touch "$HOME/ran"', each: "cases/*", deps: ["cases"] } });
  const repo = project({ ...cases, "vise.toml": toml });
  const { exit, output } = await repo.vise("record", { env: { NODE_OPTIONS: "--max-old-space-size=256" } });
  expect(exit).toBe(2);
  expect(output).toMatch(/1200 cases of "show" with 1200 deps.*only the files that every case reads/s);
  expect(repo.home.exists("ran")).toBe(false);
});
