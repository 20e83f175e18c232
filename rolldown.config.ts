import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { toJsonSchema } from "@valibot/to-json-schema";
import { defineConfig, type Plugin } from "rolldown";
import { bundledLicenses } from "./.ci/bundled-licenses.js";
import { manifestSchema } from "./src/manifest/schema.js";

function describeBuild(): object {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  const git = (...args: string[]): string => spawnSync("git", args, { encoding: "utf8" }).stdout?.trim() ?? "";
  const revision = existsSync(".git") && git("rev-parse", "--verify", "--quiet", "HEAD");
  return revision ? { version, revision, modified: git("status", "--porcelain") !== "" } : { version };
}

/** The JSON Schema comes from the validator itself, so the two cannot disagree on a key. */
const jsonSchema: Plugin = {
  name: "json-schema",
  generateBundle() {
    const schema = toJsonSchema(manifestSchema, { typeMode: "input", ignoreActions: ["check"] });
    const source = `${JSON.stringify({ title: "vise.toml", ...schema }, null, 2)}\n`;
    this.emitFile({ type: "asset", fileName: "vise.schema.json", source });
  },
};

// Bundled, because the gate runs after every edit and loading hundreds of small modules doubles its start.
export default defineConfig({
  input: { cli: "cli/main.ts", api: "src/api.ts" },
  platform: "node",
  transform: { define: { VISE_BUILD: JSON.stringify(describeBuild()) } },
  plugins: [jsonSchema, bundledLicenses],
  output: { dir: "dist", cleanDir: true, chunkFileNames: "chunks/[name]-[hash].js", comments: false },
});
