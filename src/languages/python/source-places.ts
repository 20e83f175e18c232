// The places of the changed modules, each with what would show that it was compared.

import { type ChangedFile, type Place, wholeFile, witnessOf } from "../../compare/change/place.js";
import { type Both, onBoth, otherOf, SIDE_NAMES, type SideName } from "../../compare/side.js";
import { alignTexts } from "../../diff/sequences.js";
import type { Token, Unit } from "./helper.js";
import { type Modules, ownNameOf } from "./modules.js";

/** The two versions of a function, a constant or an import, which differ. */
export interface ChangedUnit {
  paths: Both<string>;
  units: Both<Unit | undefined>;
  /** On each side, the tokens that the other lacks. `line` is on the new side. */
  tokens: Both<{ token: Token; line: number }[]>;
}

const WHY = {
  ran: { new: "no scenario ran it", old: "no scenario ran the old statement, branch or default that was removed here" },
  used: { new: "no scenario ran code that uses it", old: "no scenario ran code that used what was removed here" },
};

export function changedUnits({ paths }: ChangedFile, sides: Both<Modules>): ChangedUnit[] {
  const byName = onBoth((side) => new Map(sides[side].outlines.get(paths[side])?.map((unit) => [unit.name, unit])));
  const lastLine = Math.max(1, ...[...byName.new.values()].map(({ tokens }) => tokens.at(-1)?.line ?? 1));
  return [...new Set([...byName.new.keys(), ...byName.old.keys()])].flatMap((name) => {
    const units = onBoth((side) => byName[side].get(name));
    const [old, now] = [units.old?.tokens ?? [], units.new?.tokens ?? []];
    const changes = alignTexts(...([old, now].map((all) => all.map(({ text }) => text)) as [string[], string[]]));
    const tokens = {
      old: changes.flatMap(({ oldStart, oldEnd, newStart }) =>
        old
          .slice(oldStart, oldEnd)
          .map((token) => ({ token, line: (now[newStart] ?? now.at(-1))?.line ?? Math.min(token.line, lastLine) })),
      ),
      new: changes.flatMap(({ newStart, newEnd }) =>
        now.slice(newStart, newEnd).map((token) => ({ token, line: token.line })),
      ),
    };
    return changes.length > 0 ? { paths, units, tokens } : [];
  });
}

export function sourcePlaces(
  files: readonly ChangedFile[],
  changed: readonly ChangedUnit[],
  sides: Both<Modules>,
): Place[] {
  const textOf = (unit: Unit | undefined): string => unit?.tokens.map(({ text }) => text).join() ?? "";
  const alone = onBoth(
    (side) => new Set(changed.flatMap(({ units }) => (units.old && units.new ? [] : textOf(units[side])))),
  );
  const ofFiles = files.flatMap((file) => {
    if (SIDE_NAMES.some((side) => sides[side].outlines.get(file.paths[side]) === null))
      return wholeFile(file, { kind: "code", why: "Python cannot parse this file" });
    const entries = SIDE_NAMES.flatMap((side) =>
      (sides[side].outlines.get(file.paths[side]) ?? []).flatMap(({ entry }) =>
        entry === null ? [] : sides[side].witness(file.paths[side], entry),
      ),
    );
    // A test that runs any of a changed module may feel the change.
    const kind = file.paths.old === file.paths.new ? "harmless" : "code";
    return {
      ...wholeFile(file, { kind, witnesses: entries, why: "the file has moved, and no scenario ran its code" }),
      text: file.paths.old,
    };
  });
  const ofUnits = changed.flatMap((each) =>
    SIDE_NAMES.flatMap((side) => {
      const hasMoved = alone[otherOf(side)].has(textOf(each.units[side]));
      return placesOn(side, each, sides[side], hasMoved);
    }),
  );
  return [...ofFiles, ...ofUnits];
}

function placesOn(side: SideName, { paths, units, tokens }: ChangedUnit, modules: Modules, hasMoved: boolean): Place[] {
  const [unit, path] = [units[side], paths[side]];
  if (!unit || tokens[side].length === 0) return [];
  const common = { path: paths.new, group: unit.name, line: tokens[side][0]?.line };
  const isAlone = !(units.old && units.new);
  const isPrivate = ownNameOf(unit).startsWith("_") || (unit.isImport && !path.endsWith("__init__.py"));
  // Somebody outside may use a public name that has gone, and the code that used an import has changed with it.
  const isUnused =
    isAlone &&
    unit.isInert &&
    (side === "new" || isPrivate) &&
    ((unit.isImport && isPrivate && side === "old") || !modules.isMentioned(path, unit));
  if (isUnused) return [{ ...common, kind: "new", witnesses: [], why: "", text: "" }];
  const entry = unit.entry === null ? [] : [modules.witness(path, unit.entry)];
  const near: Place[] = entry.length > 0 ? [{ ...common, kind: "near", witnesses: entry, why: "", text: "" }] : [];
  // A function that has only moved needs no more than a call.
  if (hasMoved && entry.length > 0)
    return [{ ...common, kind: "code", witnesses: entry, why: WHY.ran[side], text: unit.name }];

  let ofUse: string[] | undefined;
  const places = new Map<string, Place>();
  for (const { token, line } of tokens[side]) {
    const { counter, text } = token;
    const known = places.get(`${line} ${counter}`);
    if (known) known.text += text;
    if (known) continue;
    if (counter === null) ofUse ??= modules.witnessesOfUse(path, unit);
    const own = counter === null ? (ofUse ?? []) : [modules.witness(path, counter)];
    // A command probe may report the line through LCOV.
    const witnesses = [...own, witnessOf.line(side, path, token.line)];
    places.set(`${line} ${counter}`, {
      ...common,
      line,
      kind: "code",
      text,
      witnesses,
      why: WHY[counter === null ? "used" : "ran"][side],
    });
  }
  return [...places.values(), ...near];
}
