import { shellWord } from "../text/shell-words.js";
import { coverageVariables } from "./variables.js";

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
