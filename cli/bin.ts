#!/usr/bin/env node
import { join } from "node:path";
import { preload } from "./code-cache.js";

// Not under HOME or TMPDIR: either may be inside the repository, and in a probe TMPDIR is new each time.
const CACHE_FOLDER = `/tmp/vise-code-cache-${process.getuid?.()}`;

const saveCache = preload(join(__dirname, "core.cjs"), CACHE_FOLDER);
// Under `ulimit -f`, writing the cache must fail quietly, not kill the process after its verdict.
const saveOrFail = (): void => {
  process.on("SIGXFSZ", () => {});
  saveCache();
};
import("./main.js").then(({ main }) => main(process.argv.slice(2), saveOrFail));
