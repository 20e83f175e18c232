// Whether the tests run something that has to be built first.

import { join } from "node:path";
import type { Side } from "../../../compare/side.js";
import type { CommandSpec } from "../../../manifest/schema.js";
import { buildScriptOf } from "../../../scenarios/calls/find-subject.js";
import { readPackage } from "../../../util/package-json.js";
import { builtAmong } from "../calls/entry-points.js";
import type { TestText } from "./test-text.js";

/** Undefined also where the test script builds for itself. */
export async function buildForTests(
  side: Side,
  text: TestText,
  tests: readonly string[],
  setup: CommandSpec | undefined,
): Promise<CommandSpec | undefined> {
  const { graph } = text.files;
  const { main, bin, exports, scripts } = readPackage(side.root) ?? {};
  const paths = tests.map((name) => text.pathOf(name));
  const used = [...graph.reachedFrom(paths)].map((path) => graph.linksOf(path));
  const named = JSON.stringify([main, bin, exports]).match(/(?<=[:[,]")[^"*]+(?="(?!:))/g) ?? [];
  const usesEntry =
    used.some(({ isThroughBuild }) => isThroughBuild) || paths.some((path) => text.files.startsPrograms(path));
  const candidates = [
    ...used.flatMap(({ missing }) =>
      missing.filter((path) => !path.startsWith("..")).map((path) => join(side.top, path)),
    ),
    ...(usesEntry ? named.map((path) => join(side.root, path)) : []),
  ];
  // A folder is ignored only as one, and an import may leave out the index inside it.
  const built = await builtAmong(
    side.root,
    candidates.flatMap((path) => [path, join(path, "index.js")]),
  );
  if (built.length === 0 && !used.some(({ isThroughBuild }) => isThroughBuild)) return undefined;
  return (
    setup ?? (/\b(build|compile|tsc)\b(?! --noEmit)/.test(String(scripts?.pretest)) ? undefined : buildScriptOf(side))
  );
}
