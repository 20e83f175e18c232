import { extname, relative, resolve } from "node:path";
import { OperatorFiles, rootOf } from "../manifest/operator-files.js";
import { misuse } from "../model/failure.js";
import { isOwnState } from "../model/paths.js";
import { isWritableFile, realPathOf } from "../util/files.js";

/** Before anything runs, so that a long run does not end in a wrong file name. */
export function checkOutputPaths(
  command: string,
  { cwd = ".", report, lcov }: { cwd?: string | undefined; report?: string | undefined; lcov?: string | undefined },
): void {
  if (report !== undefined && !/^\.(md|markdown|html?)$/i.test(extname(report))) {
    throw misuse(command, `--report cannot tell the format of "${report}"`, "end its name in .md or .html");
  }
  for (const [flag, name] of Object.entries({ report, lcov })) {
    if (name === undefined) continue;
    const path = realPathOf(resolve(cwd, name));
    if (!isWritableFile(path)) throw misuse(command, `--${flag} cannot write "${name}"`, "name another file");
    if (isSpokenFor(path))
      throw misuse(command, `--${flag} would overwrite "${name}", which is the operator's`, "name another file");
  }
}

function isSpokenFor(path: string): boolean {
  const root = rootOf(path);
  return (
    root !== undefined &&
    (isOwnState(relative(root, path)) || OperatorFiles.onDisk(root).includes(relative(root, path)))
  );
}
