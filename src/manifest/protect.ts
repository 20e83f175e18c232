import { Inputs } from "./inputs.js";
import { artifactsOf, type Manifest } from "./manifest.js";

/** The hashes of the files that `protect` matches, and the patterns that match nothing. */
export function protectedFiles(
  root: string,
  { vise, probe }: Manifest,
): { hashes: Map<string, string>; idle: string[] } {
  const inputs = new Inputs(root, artifactsOf(probe), { packages: false });
  const paths = vise.protect.flatMap((pattern) => inputs.matching(pattern));
  const idle = vise.protect.filter((pattern) => inputs.matching(pattern).length === 0);
  return { hashes: new Map(paths.map((path) => [path, inputs.hashOf(path)])), idle };
}
