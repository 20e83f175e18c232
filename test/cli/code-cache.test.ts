import { chmodSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import type { ScriptOptions } from "node:vm";
import { expect, onTestFinished, test, vi } from "vitest";
import { preload } from "../../cli/code-cache.js";
import { manifest, recorded, temporaryFolder } from "../support/index.js";

const offered = vi.hoisted(() => vi.fn());
vi.mock("node:vm", async (original) => {
  const vm = await original<typeof import("node:vm")>();
  class Script extends vm.Script {
    constructor(source: string, options: ScriptOptions) {
      super(source, options);
      offered(options.cachedData);
    }
  }
  return { ...vm, Script };
});

const require = createRequire(import.meta.url);

function bundle() {
  const folder = temporaryFolder();
  const file = folder.path("bundle.cjs");
  const run = (word = "one", cache = "cache") => {
    folder.write({ "bundle.cjs": `exports.word = () => "${word}";` });
    delete require.cache[file];
    offered.mockClear();
    const save = preload(file, folder.path(cache));
    expect(require(file).word()).toBe(word);
    save();
    return offered.mock.lastCall?.[0] ? "cached" : "compiled";
  };
  return { folder, run, cacheFile: () => `cache/${folder.list("cache")[0]}` };
}

test("the first run writes the cache, and later ones only read it", () => {
  const { folder, run, cacheFile } = bundle();
  expect(run()).toBe("compiled");
  const { ino } = statSync(folder.path(cacheFile()));
  expect(run()).toBe("cached");
  expect(statSync(folder.path(cacheFile())).ino).toBe(ino);
  expect(folder.list("cache")).toHaveLength(1);
});

test("other source of the same length has a cache of its own, and only eight are kept", () => {
  const { folder, run } = bundle();
  for (const digit of "0123456789") expect(run(digit)).toBe("compiled");
  expect(folder.list("cache")).toHaveLength(8);
  expect(run("9")).toBe("cached");
});

test.for<[string, (bytes: Buffer) => Buffer]>([
  ["empty", () => Buffer.alloc(0)],
  ["cut short", (bytes) => bytes.subarray(0, -8)],
  ["changed in one byte", (bytes) => bytes.fill(bytes.readUInt8(200) ^ 1, 200, 201)],
])("a cache that is %s never reaches V8, and is replaced", ([, damage]) => {
  const { folder, run, cacheFile } = bundle();
  run();
  folder.write({ [cacheFile()]: damage(readFileSync(folder.path(cacheFile()))) });
  expect([run(), run()]).toEqual(["compiled", "cached"]);
});

test("a folder that others can write, or a link, is neither read nor written", () => {
  const { folder, run } = bundle();
  run();
  symlinkSync("cache", folder.path("link"));
  expect([run("one", "link"), run("two", "link")]).toEqual(["compiled", "compiled"]);
  chmodSync(folder.path("cache"), 0o777);
  expect([run("one"), run("two")]).toEqual(["compiled", "compiled"]);
  expect(folder.list("cache")).toHaveLength(1);
});

test("a folder that cannot be made costs only time", () => {
  const { run } = bundle();
  expect([run("one", "bundle.cjs/cache"), run("one", "bundle.cjs/cache")]).toEqual(["compiled", "compiled"]);
});

test("nothing is written inside a work tree", () => {
  const { folder, run } = bundle();
  folder.write({ ".git/HEAD": "" });
  run();
  expect(folder.exists("cache")).toBe(false);
});

test("V8 coverage and other flags do not get the cache", () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  const { folder, run } = bundle();
  run();
  vi.stubEnv("NODE_V8_COVERAGE", folder.path("coverage"));
  expect(run()).toBe("compiled");
  vi.unstubAllEnvs();
  vi.stubEnv("NODE_OPTIONS", "--jitless");
  expect(run()).toBe("compiled");
});

test("after one gate, the bin starts from the cache without a warning, and still loads commands on demand", async () => {
  const repo = await recorded({ "vise.toml": manifest({ greet: "echo hello" }) });
  repo.home.write({
    "watch.cjs": `const vm = require("node:vm");
vm.Script = class extends vm.Script {
  constructor(...args) {
    super(...args);
    console.error("rejected:", this.cachedDataRejected);
  }
};`,
  });
  const options = { env: { NODE_PATH: repo.home.root, NODE_OPTIONS: "--require watch.cjs" } };
  await repo.vise("gate", options);
  expect(await repo.vise("verify", options)).toMatchObject({ exit: 0, stderr: "rejected: false\n" });
});

test("a limit on the size of files that the cache exceeds leaves the exit code alone", async () => {
  const repo = await recorded({ "vise.toml": manifest({ greet: "echo hello" }) });
  // Flags of its own, so that this gate finds no cache.
  const gate = await repo.shell("ulimit -f 64; vise gate", { env: { NODE_OPTIONS: "--title=limited" } });
  expect(gate).toMatchObject({ exit: 0, stderr: "" });
});
