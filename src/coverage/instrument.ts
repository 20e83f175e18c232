import { shellWord } from "../text/shell-words.js";
import { builtFile } from "../util/build-info.js";

// Whatever a command leaves running is killed when its shell exits. This first gives Node half a second to write.
const EPILOGUE = `
code=$?
unwritten() { set -- "$VISE_COVERAGE"/unwritten.*; [ -e "$1" ]; }
if unwritten; then
  trap '' TERM
  kill -s TERM 0
  for try in 1 2 3 4 5 6 7 8 9 10; do unwritten && sleep 0.05; done
fi
exit $code`;

/** The same shell command, with all that it starts writing coverage into a folder. */
export function instrumented(run: string, folder: string): string {
  const { NODE_OPTIONS: preload, ...variables } = coverageVariables(folder);
  const settings = Object.entries(variables).map(([name, value]) => `${name}=${shellWord(value)}`);
  const options = `NODE_OPTIONS=${shellWord(preload)}" $NODE_OPTIONS"`;
  return `export ${settings.join(" ")} ${options}\n/bin/sh -c ${shellWord(run)} sh${EPILOGUE}`;
}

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
