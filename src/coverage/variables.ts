import { builtFile } from "../version.js";

/** What makes a program write its coverage into a folder. `NODE_OPTIONS` goes before any that are already set. */
export function coverageVariables(folder: string): Record<string, string> & { NODE_OPTIONS: string } {
  return {
    VISE_COVERAGE: folder,
    NODE_V8_COVERAGE: folder,
    // Functions from the compile cache are counted whole, without their branches.
    NODE_DISABLE_COMPILE_CACHE: "1",
    NODE_OPTIONS: `--require ${JSON.stringify(builtFile("bin/flush.cjs"))}`,
  };
}
