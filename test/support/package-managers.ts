// Projects whose packages are really installed. Each comes from a folder or a tarball, so no test needs a registry.

import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { type Files, project, temporaryFolder } from "./index.js";
import { OWN_MODULES } from "./vitest.js";

export const TAX = "export const rate = (net) => (net > 100 ? 20 : 10);\n";
export const readme = (call: string) => `\`\`\`js\n${call};\n\`\`\`\n`;
export const packageJson = (name: string, more = {}) =>
  JSON.stringify({ name, version: "1.0.0", type: "module", exports: "./index.js", ...more });
export const finding = (input: string) => ({ verdict: "red", differences: [{ input }] });

/** Both Yarns have one name, and only a script that is not run here would put Bun's program in its package. */
function programs(yarn: 1 | 4): string {
  const { root } = temporaryFolder();
  const [bun = ""] = readdirSync(join(OWN_MODULES, "@oven")).sort();
  const places = {
    yarn: yarn === 1 ? "yarn/bin/yarn.js" : "@yarnpkg/cli-dist/bin/yarn.js",
    bun: `@oven/${bun}/bin/bun`,
    pnpm: ".bin/pnpm",
    "patch-package": ".bin/patch-package",
  };
  for (const [name, place] of Object.entries(places)) symlinkSync(join(OWN_MODULES, place), join(root, name));
  return root;
}

export function offline(files: Files, { yarn = 4 }: { yarn?: 1 | 4 } = {}) {
  const repo = project({ ".gitignore": "node_modules/\ndist/\n.env\n.yarn/\n.pnp.*\n", ...files });
  Object.assign(repo.env, {
    PATH: `${programs(yarn)}:${repo.env.PATH}`,
    TMPDIR: temporaryFolder().root,
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
    YARN_ENABLE_NETWORK: "0",
    YARN_ENABLE_TELEMETRY: "0",
    YARN_DISABLE_SELF_UPDATE_CHECK: yarn === 1 ? "true" : undefined,
  });
  const run = async (script: string) => {
    const { exit, output } = await repo.shell(script);
    expect(exit, output).toBe(0);
  };
  const fuzz = (cwd = ".", flags = "") => repo.json(`fuzz --seed 1 --runs 1500 ${flags}`, { cwd });
  return { repo, run, fuzz };
}
