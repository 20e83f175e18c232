// A renamed variable is one edit that changes nothing, so that an edit on a line with the new name can stand alone.

import type { Node } from "@babel/types";
import { type Both, onBoth } from "../../../../compare/side.js";
import type { Variable } from "../../source/scopes.js";
import type { Token } from "../../source/source-file.js";
import { keyNameOf } from "../../source/tokens.js";
import type { Names } from "./names.js";
import type { Replacement } from "./tree-diff.js";

export interface Rename {
  variable: Variable;
  /** One for each old use, also inside code that other hunks replace. */
  replacements: Replacement[];
}

/** Gives the renames, and the replacements that are no part of one. */
export function renamesAmong(
  all: readonly Replacement[],
  names: Both<Names>,
): { renames: Rename[]; rest: Replacement[] } {
  const swaps = new Map(all.map((replacement) => [replacement, variablesOf(replacement, names)]));
  const successors = new Map<Variable | undefined, Variable | undefined>();
  const renames = all.flatMap((replacement) => {
    const tokens = swaps.get(replacement);
    const [old, now] = [
      tokens && names.old.variableDeclaredAt(tokens.old),
      tokens && names.new.variableDeclaredAt(tokens.new),
    ];
    const uses = names.old.file.usesOf(old);
    if (!old || !now || !uses.every(isRenamable) || isTaken(now.name, uses, names.old)) return [];
    successors.set(old, now);
    return { variable: now, replacements: uses.map((use) => renamed(use, now.name, replacement)) };
  });
  const isPart = (tokens: Both<Token> | undefined): boolean =>
    tokens !== undefined && successors.get(tokens.old.variable) === tokens.new.variable;
  return { renames, rest: all.filter((replacement) => !isPart(swaps.get(replacement))) };
}

/** Where one variable takes another's place, as in `{ price }` and `{ price: cost }` too. */
function variablesOf({ nodes }: Replacement, names: Both<Names>): Both<Token> | undefined {
  const [old, now] = [nodes.old[0], nodes.new[0]];
  if (nodes.old.length !== 1 || nodes.new.length !== 1 || !old || !now) return undefined;
  const isProperty = old.type === "ObjectProperty" && now.type === old.type && keyNameOf(old) === keyNameOf(now);
  const tokens = onBoth((side) => {
    const node = nodes[side][0] as Node;
    return names[side].file.tokenOf.get(isProperty ? Object(node).value : node);
  });
  return tokens.old?.variable && tokens.new?.variable ? { old: tokens.old, new: tokens.new } : undefined;
}

/** Others know an export by its name, and a tag has to be closed by its own. */
function isRenamable({ visit, unit, variable }: Token): boolean {
  return (
    visit?.node.type === "Identifier" &&
    !unit?.exports.includes(variable?.name ?? "") &&
    visit.parent.type !== "ExportSpecifier"
  );
}

/** Whether the new name would meet an old one, in the statements that use the variable. */
function isTaken(name: string, uses: readonly Token[], { file }: Names): boolean {
  const statements = new Set(uses.map(({ visit }) => visit?.statement));
  return (
    file.topLevel.has(name) ||
    file.tokens.some(
      ({ visit }) =>
        statements.has(visit?.statement) &&
        Object(visit?.node).name === name &&
        Object(visit?.parent).property !== visit?.node &&
        Object(visit?.parent).key !== visit?.node,
    )
  );
}

function renamed({ visit, variable }: Token, name: string, declaration: Replacement): Replacement {
  const isShorthand =
    Object(visit?.parent).shorthand ||
    (Object(visit?.parent).left === visit?.node && Object(visit?.above?.parent).shorthand);
  const start = visit?.node.start ?? 0;
  return {
    ...declaration,
    spans: { old: { start, end: start + (variable?.name.length ?? 0) }, new: declaration.spans.new },
    text: isShorthand ? `${variable?.name}: ${name}` : name,
  };
}
