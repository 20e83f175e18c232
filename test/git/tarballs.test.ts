import { execSync } from "node:child_process";
import { cpSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { installOldPackages } from "../../src/languages/javascript/packages/old-packages.js";
import { install } from "../../src/loop/install.js";
import { temporaryFolder } from "../support/index.js";

test.each([
  ["npm install -D --package-lock-only", "package-lock.json"],
  ["pnpm add -D --lockfile-only", "pnpm-lock.yaml"],
])("the loop and the old side install a tarball from outside the repository: %s", async (add, lockfile) => {
  const saved = ["package.json", lockfile];
  const folder = temporaryFolder();
  const env = {
    PATH: `${resolve("node_modules/.bin")}:${process.env.PATH}`,
    HOME: folder.root,
    npm_config_offline: "true",
    npm_config_audit: "false",
  };
  const sh = (command, cwd = folder.root) => execSync(command, { cwd, env, stdio: "pipe" });
  folder.write({ "package/package.json": '{"name": "tool", "version": "1.0.0"}', "repo/package.json": "{}" });
  sh(`tar czf 'my tool.tgz' package && cd repo && git init -q && ${add} '../my tool.tgz'`);

  const project = { top: folder.path("repo"), root: folder.path("repo") };
  const exited = { kind: "exited", code: 0 };
  const runner = { run: async ({ run, cwd }) => sh(run, cwd) && { ...exited, ending: exited } };
  const wiring = {
    resources: { checkout: project.top },
    runner,
    options: { install: true, say: () => {} },
    environmentOf: () => ({}),
  };
  const changes = [{ path: lockfile }];
  const sides = {
    loop: (checkout) => install(checkout, wiring),
    old: async (checkout) => void (await installOldPackages(checkout, { project, runner, changes })),
  };
  for (const [side, installIn] of Object.entries(sides)) {
    const top = folder.path(`far/away/${side}`);
    cpSync(project.top, top, { recursive: true });
    expect(await installIn({ top, root: top, base: "HEAD" })).toBeUndefined();
    expect(folder.list(`far/away/${side}/node_modules/tool`)).toEqual(["package.json"]);
    for (const name of saved) expect(folder.read(`far/away/${side}/${name}`)).toBe(folder.read(`repo/${name}`));
  }
});
