import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { type ConversionConfig, toJsonSchema } from "@valibot/to-json-schema";
import { defineConfig, type Plugin } from "rolldown";
import { parseSync } from "rolldown/utils";
import { browserScripts } from "./.ci/browser-scripts.js";
import { bundledLicenses } from "./.ci/bundled-licenses.js";
import { manifestSchema } from "./src/manifest/schema.js";

function describeBuild(): object {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  const git = (...args: string[]): string => spawnSync("git", args, { encoding: "utf8" }).stdout?.trim() ?? "";
  const revision = existsSync(".git") && git("rev-parse", "--verify", "--quiet", "HEAD");
  return revision
    ? { version, revision, modified: git("status", "--porcelain", "--untracked-files=no") !== "" }
    : { version };
}

/** The JSON Schema comes from the validator itself, so the two cannot disagree on a key. */
const jsonSchema: Plugin = {
  name: "json-schema",
  generateBundle() {
    const options: ConversionConfig = { typeMode: "input", ignoreActions: ["check"] };
    const { $defs = {}, ...schema } = toJsonSchema(manifestSchema, options);
    // Readers of the schema find a probe's keys in place, and not behind a reference.
    const inPlace = (_: string, value: { $ref?: string }): unknown =>
      $defs[value?.$ref?.split("/").at(-1) ?? ""] ?? value;
    const source = `${JSON.stringify({ title: "vise.toml", ...schema }, inPlace, 2)}\n`;
    this.emitFile({ type: "asset", fileName: "vise.schema.json", source });
  },
};

/** The bin compiles core.cjs as a script, where Node offers `import()` only as an experiment. */
const cacheable: Plugin = {
  name: "cacheable",
  generateBundle(_options, bundle) {
    const core = bundle["core.cjs"];
    if (core?.type === "chunk" && parseSync(core.fileName, core.code).module.dynamicImports.length === 0) return;
    this.error("core.cjs calls import() on something that is not bundled; move that call to a module loaded on demand");
  },
};

/** jiti's compiler is a file of its own, which a worker loads only for source that Node cannot run. */
const jitiCompiler: Plugin = {
  name: "jiti-compiler",
  generateBundle() {
    this.emitFile({ type: "asset", fileName: "babel.cjs", source: readFileSync("node_modules/jiti/dist/babel.cjs") });
  },
};

/** It runs in the project's own interpreter, as it is written. */
const pythonRuntime: Plugin = {
  name: "python-runtime",
  generateBundle() {
    const folder = "src/languages/python/runtime";
    for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((each) =>
      each.endsWith(".py"),
    ))
      this.emitFile({ type: "asset", fileName: `python/${name}`, source: readFileSync(`${folder}/${name}`) });
  },
};

// Bundled, because the gate runs after every edit and loading hundreds of small modules doubles its start.
const shared = {
  platform: "node",
  checks: { ineffectiveDynamicImport: false },
  transform: { define: { VISE_BUILD: JSON.stringify(describeBuild()) } },
} as const;

// Names stay, for stack traces and profiles. ASCII source is quicker to decode, and takes half the memory.
const minify = { mangle: false, compress: true, codegen: { removeWhitespace: true, asciiOnly: true } };

/**
 * Node takes about a millisecond for each module, however small. So these files, with what they import, make one chunk
 * each: for every test file, for one with probes, and for the reporter.
 */
const LAYERS = Object.entries({
  setup: ["model/paths", "values/stand-ins", "probes/vitest/installation"],
  observing: [
    "manifest/expand",
    "baseline/load",
    "verdict/judge",
    "reply/errors",
    "run/output-tree",
    "run/output-scrubber",
    "values/serializer-module",
    "process/scratch",
    "secrets/secrets",
    "probes/vitest/protocol",
    "util/platform",
  ],
  gating: ["actions/gate-run", "run/session", "reply/text"],
}).map(([name, files]) => ({ name, test: (path: string) => files.some((file) => path.endsWith(`/src/${file}.ts`)) }));

export default defineConfig([
  {
    ...shared,
    input: {
      api: "src/api.ts",
      index: "reporter/index.ts",
      plugin: "reporter/plugin.ts",
      driver: "reporter/driver.ts",
      matchers: "matchers/index.ts",
      "early-stubs": "matchers/early-stubs.ts",
      runner: "matchers/runner.ts",
      "manifest-tests": "matchers/manifest-tests.ts",
    },
    external: [/^vitest(\/|$)/],
    plugins: [jsonSchema, pythonRuntime, browserScripts, bundledLicenses],
    output: {
      dir: "dist",
      chunkFileNames: "chunks/[name]-[hash].js",
      codeSplitting: { groups: LAYERS },
      minify,
      comments: false,
    },
  },
  {
    ...shared,
    input: {
      worker: "src/languages/javascript/calls/worker/main.ts",
      hooks: "src/languages/javascript/calls/trace/module-hooks.ts",
    },
    resolve: { alias: { "jiti/core": `${import.meta.dirname}/node_modules/jiti/dist/jiti.cjs` } },
    plugins: [jitiCompiler, bundledLicenses],
    output: { dir: "dist/calls", chunkFileNames: "[name]-[hash].js", minify, comments: false },
  },
  // One file of CommonJS, since every process of a test run loads it through `--require`.
  {
    ...shared,
    input: "src/languages/javascript/inside/preload.ts",
    output: { file: "dist/tests/preload.cjs", format: "cjs", minify, comments: false },
  },
  {
    ...shared,
    input: "src/languages/javascript/inside/witness-preload.ts",
    output: { file: "dist/tests/witnesses.cjs", format: "cjs", minify, comments: false },
  },
  {
    ...shared,
    input: { vise: "cli/bin.ts", flush: "src/coverage/flush.ts" },
    plugins: [browserScripts, bundledLicenses, cacheable],
    // Nobody imports the bin, and as CommonJS it starts without Node's ES module loader.
    output: {
      dir: "dist/bin",
      format: "cjs",
      minify,
      // One file for all that a gate needs is quicker to load than twenty, and has one code cache.
      codeSplitting: { groups: [{ name: "core", test: /cli\/(main|commands\/(gate|status))\.ts$/ }] },
      entryFileNames: "[name].cjs",
      chunkFileNames: ({ name }) => (name === "core" ? "core.cjs" : "[name]-[hash].cjs"),
      comments: false,
    },
  },
]);
