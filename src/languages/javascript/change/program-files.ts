// The changed files that could alter what the program does.

import { isForPeople } from "../../../compare/change/file-places.js";
import type { ChangedFile } from "../../../compare/change/place.js";
import { type Both, onBoth, SIDE_NAMES } from "../../../compare/side.js";
import { isTypeDeclaration } from "../../../coverage/file-kinds.js";
import { changedLinesOf } from "../../../diff/sequences.js";
import type { FileChange } from "../../../git/changes.js";
import { isSource } from "../source/scripts.js";
import type { SideSources } from "./side-sources.js";

/** Each side's build makes these again, from source that is accounted for. */
const BUILT = /(^|\/)dist\//;
const TSCONFIG = /(^|\/)[jt]sconfig[\w.-]*\.json$/;
const CHECKING_OPTIONS = [
  ...["strict\\w*", "noImplicit(Any|This|Returns|Override)", "no(Unused|Unchecked|Fallthrough|Property)\\w*"],
  ...["exactOptional\\w+", "skip\\w*LibCheck", "allow(Unreachable|Unused)\\w+", "declaration\\w*", "types", "lib"],
  ...["checkJs", "forceConsistent\\w+"],
];
const ONLY_CHECKS = new RegExp(`^\\s*("(${CHECKING_OPTIONS.join("|")})":.*|/[/*].*|)$`);

/** `isBuilt` says that the sides had a build. */
export function programFiles(
  changes: readonly FileChange[],
  sides: Both<SideSources>,
  isBuilt: boolean,
): ChangedFile[] {
  const isNamed = (path: string): boolean => SIDE_NAMES.some((side) => sides[side].names(path));
  const isOfTests = ({ paths, texts }: ChangedFile): boolean =>
    Object.values(texts).some((text) => text !== undefined) &&
    SIDE_NAMES.every((side) => texts[side] === undefined || sides[side].tests.isOfTests(paths[side])) &&
    // Imports show which source the program uses, but not which data it reads.
    (isSource(paths.new) || !isNamed(paths.new));
  const isHarmless = (path: string): boolean =>
    isTypeDeclaration(path) || (isForPeople(path) && !isNamed(path)) || (isBuilt && BUILT.test(path));
  return changes
    .map(({ path, renamedFrom }): ChangedFile => {
      const paths = { old: renamedFrom ?? path, new: path };
      return { paths, texts: onBoth((side) => sides[side].graph.textOf(paths[side])) };
    })
    .filter((file) => !isOfTests(file) && !Object.values(file.paths).every(isHarmless) && !onlyChecksTypes(file));
}

function onlyChecksTypes({ paths, texts }: ChangedFile): boolean {
  if (!TSCONFIG.test(paths.new) || texts.old === undefined || texts.new === undefined) return false;
  const [old = "", now = ""] = [texts.old, texts.new].map((text) => text.replace(/,?\s*$/gm, ""));
  return changedLinesOf(old, now).every((line) => ONLY_CHECKS.test(line));
}
