// Cuts the change to a JavaScript project into hunks.

import { posix } from "node:path";
import { editedFile, fileHunks, fixedHunks, onOneSide } from "../../../../compare/causes/file-hunks.js";
import { type EditedFile, type Hunk, NO_NAMES } from "../../../../compare/causes/hunk.js";
import { type Both, onBoth, otherOf, type SideName } from "../../../../compare/side.js";
import { isComponent, isTypeScript } from "../../../../coverage/file-kinds.js";
import type { JavaScriptChange } from "../index.js";
import { keyOf, Names } from "./names.js";
import { renamesAmong } from "./renames.js";
import { Tree } from "./tree.js";
import { type Replacement, TreeDiff } from "./tree-diff.js";

/** Both sides must be as they were when the change was read. */
export function hunksOf(change: JavaScriptChange): Hunk[] {
  const words = onBoth((side) => new Set(change.files.flatMap(({ texts }) => texts[side]?.match(/[\w$]+/g) ?? [])));
  const tops = onBoth((side) => change.sources[side].graph.top);
  return change.files.flatMap((changed) => {
    const { paths, texts } = changed;
    const isChecked = isTypeScript(paths.old) && !texts.old?.startsWith("#!");
    const file = { ...editedFile(changed, tops), header: isChecked ? "// @ts-nocheck\n" : "" };
    if (change.installInputs.includes(changed)) return fixedHunks(file, posix.basename(paths.new) === "package.json");
    const isParsed = change.modules.includes(changed) && !isComponent(paths.new);
    return fileHunks(file, () => (isParsed ? sourceHunks(file, change, words) : undefined));
  });
}

/** Undefined where a version does not parse, or has nothing in common with the other. */
function sourceHunks(file: EditedFile, change: JavaScriptChange, words: Both<Set<string>>): Hunk[] | undefined {
  const numbers = new Map<string, number>();
  const { old, new: now } = onBoth((side) => {
    const { graph } = change.sources[side];
    const source = change.sources[side].fileAt(file.paths[side]);
    return source && new Names(side, new Tree(source, numbers), graph, words[otherOf(side)]);
  });
  if (now && !file.contents.old) {
    const uses = { old: [], new: now.usedBy(now.tree.program.body) };
    return [{ ...onOneSide(file), uses }];
  }
  if (!old || !now || file.texts.old === "") return undefined;
  const names = { old, new: now };
  const replacements = new TreeDiff({ old: old.tree, new: now.tree }, (side, node) => names[side].isInert(node)).all();
  if (!replacements) return undefined;
  const { renames, rest } = renamesAmong(replacements, names);
  const moves = new Map(change.files.map(({ paths }) => [paths.old, paths.new]));
  return [
    ...renames.flatMap(({ variable, replacements: uses }) => {
      // Each declares the new name on both sides, which ties them to each other.
      const key = now.keyOfVariable(variable);
      return uses.map(
        ({ spans, text }): Hunk => ({
          file,
          spans,
          text,
          role: "adds",
          declares: { old: [key], new: [key] },
          uses: NO_NAMES,
        }),
      );
    }),
    ...rest.map((replacement) => hunkOf(file, replacement, names, moves)),
  ];
}

function hunkOf(
  file: EditedFile,
  replacement: Replacement,
  names: Both<Names>,
  moves: ReadonlyMap<string, string>,
): Hunk {
  const { nodes, spans, text, owner, exported } = replacement;
  const isOnlyOn = (side: SideName): boolean =>
    exported
      ? spans[side].end > spans[side].start
      : nodes[otherOf(side)].length === 0 &&
        nodes[side].length > 0 &&
        nodes[side].every((node) => names[side].isInert(node));
  const digests = onBoth((side) => nodes[side].map((node) => names[side].tree.digestOf(node)).join());
  // Code that has moved within its function, and two things that have changed places, make one edit.
  const isSwap = nodes.old.length > 0 && nodes.new.length > 0;
  const within = isSwap ? file.texts.old.lastIndexOf("\n", spans.old.start) : owner?.start;
  const exchange = (from: string, to: string): string[] =>
    from + to === "" ? [] : [`exchange ${file.paths.old} ${within} ${from} ${to}`];
  const exchanges = { old: exchange(digests.old, digests.new), new: exchange(digests.new, digests.old) };
  const declares = onBoth((side) => [
    ...names[side].declaredBy(nodes[side], owner, file.paths.old),
    ...(exported && isOnlyOn(side) ? names[side].exportsOf(exported) : []),
    ...exchanges[side],
  ]);
  const uses = onBoth((side) => names[side].usedBy(nodes[side]));
  const filesIn = (side: SideName): string[] => uses[side].filter((key) => key.startsWith(keyOf.file("")));
  const followsMove = [...moves].some(
    ([from, to]) =>
      from !== to &&
      (filesIn("old").includes(keyOf.file(from)) ||
        filesIn("new").includes(keyOf.file(to)) ||
        (from === file.paths.old && filesIn("old").length + filesIn("new").length > 0)),
  );
  const role = followsMove ? "fixed" : isOnlyOn("new") ? "adds" : isOnlyOn("old") ? "removes" : "alters";
  return { file, spans, text, role, declares, uses };
}
